//! Having a caller, such as a language model, name every topic and group.

use dmm_cvb::Likeness;
use tersely_numerics::largest;

use super::fitted::Model;
use crate::base::{Error, GroupId, TopicId};
use crate::topics::{TakenNames, Taxonomy, Topic, checked_name};

/// The likest topics, whose names a topic's must differ from.
const NEIGHBORS: usize = 5;

/// A topic or a group.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "each is what it says")]
pub enum Subject {
    Topic(TopicId),
    Group(GroupId),
}

/// What [`Model::name_with`] knows about the topic or group that is to be named.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct NameRequest<'a> {
    /// Which it is.
    pub subject: Subject,
    /// Its name so far.
    pub name: &'a str,
    /// Its most telling words.
    pub keywords: Vec<String>,
    /// The topic itself, or those of the group, the largest first.
    pub topics: Vec<&'a Topic>,
    /// The names of the likest topics, or of the other groups.
    pub neighbors: Vec<&'a str>,
}

impl Model {
    /// Asks `name` for the name of each topic, and then of each group. One that a user has [named](Self::rename) or
    /// seeded is left as it is. An answer that is taken already gets a number.
    ///
    /// The answers do not count as a user's names: a later call replaces them, and [`keep_names`](crate::Fit::keep_names) leaves them behind.
    ///
    /// ```
    /// let mut model = tersely::Tersely::builder().topics(1).build()?.fit(&["paper jam", "paper tray"])?.into_model();
    /// model.name_with(|request| Ok::<_, tersely::Error>(request.keywords[0].to_uppercase()))?;
    /// assert_eq!(model.topics()[0].name(), "PAPER");
    /// # Ok::<(), tersely::Error>(())
    /// ```
    ///
    /// # Errors
    /// The first error of `name`, or if an answer is blank or over 200 characters. Nothing changes then.
    pub fn name_with<E: From<Error>>(
        &mut self,
        mut name: impl FnMut(&NameRequest<'_>) -> Result<String, E>,
    ) -> Result<(), E> {
        let likeness = self.engine.likeness()?;
        let mut renamed = self.taxonomy.clone();
        let mut taken = TakenNames::new(self.taxonomy.given_names());
        for index in (0..self.topics().len()).filter(|&index| !self.topics()[index].is_named) {
            let answer = name(&of_topic(&renamed, index, &likeness)?)?;
            renamed.remember(index, Some(self.topics()[index].id()));
            renamed.topics[index].name = taken.claim(checked_name(&answer)?.to_owned());
        }
        for index in
            (0..renamed.groups.len()).filter(|&index| !self.taxonomy.groups[index].is_named)
        {
            let answer = name(&of_group(&renamed, index))?;
            renamed.groups[index].name = taken.claim(checked_name(&answer)?.to_owned());
        }
        self.taxonomy = renamed;
        self.is_edited = true;
        Ok(())
    }
}

fn of_topic<'a>(
    taxonomy: &'a Taxonomy,
    index: usize,
    likeness: &Likeness,
) -> Result<NameRequest<'a>, Error> {
    let topics = taxonomy.topics();
    let others: Vec<usize> = (0..topics.len()).filter(|&other| other != index).collect();
    let likest = largest(likeness.of(index, &others)?.into_iter(), NEIGHBORS);
    let topic = &topics[index];
    Ok(NameRequest {
        subject: Subject::Topic(topic.id()),
        name: topic.name(),
        keywords: topic.keywords.clone(),
        topics: vec![topic],
        neighbors: likest
            .into_iter()
            .map(|(place, _)| topics[others[place as usize]].name())
            .collect(),
    })
}

fn of_group(taxonomy: &Taxonomy, index: usize) -> NameRequest<'_> {
    let group = &taxonomy.groups[index];
    let others = taxonomy.groups.iter().filter(|other| other.id != group.id);
    NameRequest {
        subject: Subject::Group(group.id),
        name: &group.name,
        keywords: taxonomy.keywords_of(group.id),
        topics: taxonomy.topics_in(group.id),
        neighbors: others.map(|other| other.name()).collect(),
    }
}
