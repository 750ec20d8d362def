//! Topics and their groups, as lines for a terminal.

use std::io;

use tersely::{Group, Model, Taxonomy, Topic};

use super::plural::counted;
use super::terminal;

/// A summary leaves room on a screen for what else a fit has to say.
const MOST_LINES: usize = 30;
/// A line of a summary takes no further keyword or name beyond this many characters.
const WIDTH: usize = 100;
/// Names of up to this many characters leave the keywords in a column.
const NAME_WIDTH: usize = 40;

/// Every topic, under its group if it has one.
pub(crate) fn print_all(model: &Model) -> io::Result<()> {
    all_lines(model, usize::MAX).into_iter().try_for_each(terminal::line)
}

/// The same if that fits a screen, or else a line for each group.
pub(super) fn print_summary(model: &Model) -> io::Result<()> {
    let taxonomy = model.taxonomy();
    let groups = taxonomy.groups();
    if groups.is_empty() || groups.len() + model.topics().len() <= MOST_LINES {
        return all_lines(model, WIDTH).into_iter().try_for_each(terminal::line);
    }
    let shown = &groups[..groups.len().min(MOST_LINES)];
    let width = name_width(shown.iter().map(Group::name));
    terminal::line(format_args!(
        "{:>5}  {:>8}  {:>6}  {:width$}  largest topics",
        "group", "size", "topics", "name"
    ))?;
    for group in shown {
        let topics = taxonomy.topics_in(group.id());
        let start = format!(
            "{:>5}  {:>8}  {:>6}  {:width$}  ",
            group.id(),
            taxonomy.size_of(group.id()),
            topics.len(),
            group.name()
        );
        terminal::line(filled(start, topics.into_iter().map(Topic::name), " | ", WIDTH))?;
    }
    let rest = match groups.len() - shown.len() {
        0 => String::new(),
        more => format!("{more} more groups. "),
    };
    terminal::line(format_args!("{rest}`tersely topics MODEL` lists every topic"))
}

fn all_lines(model: &Model, line_width: usize) -> Vec<String> {
    let taxonomy = model.taxonomy();
    let width = name_width(model.topics().iter().map(Topic::name));
    let of_topic = |topic: &Topic| {
        let start = format!("{:>5}  {:>8}  {:width$}  ", topic.id(), topic.size(), topic.name());
        let mark = topic.is_dropped().then_some("(dropped)");
        filled(
            start,
            mark.into_iter().chain(topic.keywords().iter().map(String::as_str)),
            " ",
            line_width,
        )
    };
    let mut lines = vec![format!("{:>5}  {:>8}  {:width$}  keywords", "topic", "size", "name")];
    lines.extend(model.topics().iter().filter(|topic| topic.group().is_none()).map(of_topic));
    for group in taxonomy.groups() {
        lines.push(heading(taxonomy, group));
        lines.extend(taxonomy.topics_in(group.id()).into_iter().map(of_topic));
    }
    lines
}

fn heading(taxonomy: &Taxonomy, group: &Group) -> String {
    let rows = counted(taxonomy.size_of(group.id()) as usize, "row");
    format!("Group {}, {rows}: {}", group.id(), group.name())
}

fn name_width<'a>(names: impl Iterator<Item = &'a str>) -> usize {
    names.map(|name| name.chars().count()).max().unwrap_or(0).min(NAME_WIDTH)
}

/// `start`, the first of `items`, and as many more as fit in `width` characters.
fn filled<'a>(
    start: String,
    mut items: impl Iterator<Item = &'a str>,
    separator: &str,
    width: usize,
) -> String {
    let mut line = start + items.next().unwrap_or_default();
    for item in items {
        let longer = format!("{line}{separator}{item}");
        if longer.chars().count() > width {
            break;
        }
        line = longer;
    }
    line
}
