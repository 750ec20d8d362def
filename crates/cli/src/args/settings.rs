//! The flags of a fit. Most are made from the library's table of settings.

use std::path::{Path, PathBuf};

use anyhow::Context;
use clap::{ArgMatches, Args, Command, FromArgMatches};
use tersely::corpus::text::StopList;
use tersely::{Builder, StopWords, Tersely};

use super::table_flags::TableFlags;
use crate::failure::WrongCall;

const TOPICS: &str = "Topics";
const WORDS: &str = "Words";

#[derive(Debug)]
pub(crate) struct SettingsArgs {
    own: OwnFlags,
    from_table: TableFlags,
}

// The flags that take more than the library's setting does: a file, a list, a unit or `auto`.
#[derive(Debug, Args)]
struct OwnFlags {
    /// The number of topics; lapdmm and olapdmm can choose it
    #[arg(long, help_heading = TOPICS, value_name = "N|auto", default_value = "auto", value_parser = topic_count)]
    topics: TopicCount,
    /// The number of broad groups that the topics are put into [default: auto beyond 12 topics; fewer are not grouped]
    #[arg(long, help_heading = TOPICS, value_name = "N|auto")]
    groups: Option<String>,
    /// Topics that you expect, one a line, as "Name: word word"
    #[arg(long, help_heading = TOPICS, value_name = "FILE")]
    seed_words: Option<PathBuf>,
    /// Refuse a fit that would need more, such as 500M or 8G [default: the machine's memory]
    #[arg(long, help_heading = TOPICS, value_name = "SIZE", value_parser = bytes)]
    max_memory: Option<u64>,

    /// The words to leave out
    #[arg(long, help_heading = WORDS, value_name = "auto|none|LANGUAGE|FILE", default_value = "auto")]
    stop_words: String,
    /// More words to leave out
    #[arg(long, help_heading = WORDS, value_name = "WORD,…", value_delimiter = ',')]
    ignore: Vec<String>,
    /// Words to keep, whatever the stop words and bounds say
    #[arg(long, help_heading = WORDS, value_name = "WORD,…", value_delimiter = ',')]
    keep: Vec<String>,
    /// Take out markup, quoted mail, handles, boilerplate and non-answers [default: auto]
    ///
    /// The steps are html, quotes, handles, boilerplate and non-answers. auto runs each on the rows that call for it.
    #[arg(long, help_heading = WORDS, value_name = "auto|none|STEP,…")]
    clean: Option<String>,
    /// More texts to set apart as non-answers, one a line
    #[arg(long, help_heading = WORDS, value_name = "FILE")]
    non_answers: Option<PathBuf>,
    /// Treat the forms of a word as one [default: in the language of the texts, if that is clear and has a stemmer]
    #[arg(long, help_heading = WORDS, value_name = "auto|none|LANGUAGE", num_args = 0..=1, default_missing_value = "auto")]
    stem: Option<String>,
}

impl Args for SettingsArgs {
    fn augment_args(command: Command) -> Command {
        TableFlags::add_missing(OwnFlags::augment_args(command))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for SettingsArgs {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let own_flags = OwnFlags::augment_args(Command::default());
        let from_table = TableFlags::read(matches, &own_flags);
        Ok(Self { own: OwnFlags::from_arg_matches(matches)?, from_table })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        *self = Self::from_arg_matches(matches)?;
        Ok(())
    }
}

impl SettingsArgs {
    /// The flag for the `encoder` is among those of the input, as every command has it.
    pub(crate) fn resolve(&self, encoder: Option<&str>) -> anyhow::Result<Tersely> {
        let builder = self.from_table.apply(self.own.builder()?)?;
        let builder = encoder.into_iter().fold(builder, Builder::encoder);
        Ok(builder.build()?)
    }

    /// The files that these settings may name.
    pub(crate) fn files(&self) -> impl Iterator<Item = &Path> {
        let OwnFlags { stop_words, seed_words, non_answers, .. } = &self.own;
        let own = [Some(Path::new(stop_words)), seed_words.as_deref(), non_answers.as_deref()];
        own.into_iter().flatten().chain(self.from_table.files())
    }
}

impl OwnFlags {
    fn builder(&self) -> anyhow::Result<Builder> {
        let builder = self
            .seeded()?
            .topics(self.topics.0)
            .groups(self.groups.as_deref().map(str::parse).transpose()?)
            .max_memory(self.max_memory)
            .clean(self.clean.as_deref().map(str::parse).transpose()?)
            .non_answers(self.non_answers()?)
            .stop_words(self.stop_words()?)
            .ignore(&self.ignore)
            .keep(&self.keep);
        Ok(match &self.stem {
            Some(language) => builder.stem(language),
            None => builder,
        })
    }

    fn seeded(&self) -> anyhow::Result<Builder> {
        let mut builder = Tersely::builder();
        let Some(path) = &self.seed_words else { return Ok(builder) };
        let text = read_list(path)?;
        anyhow::ensure!(!text.trim().is_empty(), "{} lists no topic", path.display());
        let lines = (1..).zip(text.lines());
        for (number, line) in lines.filter(|(_, line)| !line.trim().is_empty()) {
            let parts = line
                .split_once(':')
                .filter(|(name, words)| !name.trim().is_empty() && !words.trim().is_empty());
            let (name, words) = parts.with_context(|| {
                format!("line {number} of {} is not \"Name: word word\"", path.display())
            })?;
            builder = builder.seed_words(name.trim(), [words]);
        }
        Ok(builder)
    }

    fn non_answers(&self) -> anyhow::Result<Vec<String>> {
        let Some(path) = &self.non_answers else { return Ok(Vec::new()) };
        let text = read_list(path)?;
        let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
        let texts: Vec<String> = lines.map(str::to_owned).collect();
        anyhow::ensure!(!texts.is_empty(), "{} lists no text", path.display());
        Ok(texts)
    }

    fn stop_words(&self) -> anyhow::Result<StopWords> {
        let name = self.stop_words.as_str();
        if let Some(words) = StopWords::named(name) {
            return Ok(words);
        }
        if !Path::new(name).exists() {
            let languages = StopList::languages().collect::<Vec<_>>().join(", ");
            anyhow::bail!(WrongCall(format!(
                "--stop-words is {name:?}, but must be auto, none, an existing file or one of {languages}"
            )));
        }
        Ok(StopWords::List(StopList::parse(&read_list(Path::new(name))?)))
    }
}

/// The text of a file in UTF-8, or in what its byte-order mark says.
fn read_list(path: &Path) -> anyhow::Result<String> {
    let bytes = std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    anyhow::ensure!(
        !is_malformed,
        "cannot read {}: it is not UTF-8; save it as that",
        path.display()
    );
    Ok(text.into_owned())
}

fn bytes(size: &str) -> Result<u64, &'static str> {
    let size = size.to_uppercase();
    let (number, unit) = size.split_at(size.find(char::is_alphabetic).unwrap_or(size.len()));
    let power = ["", "K", "M", "G", "T"]
        .iter()
        .position(|&known| known == unit.trim_end_matches(['I', 'B']));
    let number = number.trim().parse::<f64>().ok().filter(|&number| number > 0.0);
    let bytes = number.zip(power).map(|(number, power)| number * 1024f64.powi(power as i32));
    bytes.map(|bytes| bytes as u64).ok_or("expected a size such as 500M or 8G")
}

/// `None` leaves the number open.
#[derive(Debug, Clone, Copy)]
struct TopicCount(Option<usize>);

fn topic_count(count: &str) -> Result<TopicCount, &'static str> {
    (count != "auto")
        .then(|| count.parse())
        .transpose()
        .map(TopicCount)
        .map_err(|_| "expected auto, or a number from 1 to 10000")
}
