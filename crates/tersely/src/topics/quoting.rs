//! Choosing the texts that names are taken from.

/// A phrase that can name a topic shows in a few of its texts. The topics share so many, within these bounds for each.
const ALL_QUOTES: usize = 12_000;
const LEAST_QUOTES: usize = 60;
const MOST_QUOTES: usize = 200;

/// What a text helps to name.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Voice {
    Nothing,
    Topic,
    TopicAndGroup,
}

/// The voice of each text, given its topic in `topics` and the group of each topic in `groups`.
///
/// Texts come in a random order, so each topic takes its first. A group hears its topics in proportion to their sizes.
pub(super) fn voices(topics: &[usize], groups: &[Option<usize>]) -> Vec<Voice> {
    let mut sizes = vec![0; groups.len()];
    topics.iter().for_each(|&topic| sizes[topic] += 1);
    let filled = sizes.iter().filter(|&&size| size > 0).count();
    let limit = (ALL_QUOTES / filled.max(1)).clamp(LEAST_QUOTES, MOST_QUOTES);

    let group_count = groups.iter().flatten().max().map_or(0, |last| last + 1);
    let mut largest_sizes = vec![0; group_count];
    for (&group, &size) in groups.iter().zip(&sizes) {
        if let Some(group) = group {
            largest_sizes[group] = size.max(largest_sizes[group]);
        }
    }

    let mut seen = vec![0; groups.len()];
    let voice_of = |&topic: &usize| {
        let earlier = seen[topic];
        seen[topic] += 1;
        let is_within_share = |group: usize| earlier * largest_sizes[group] < limit * sizes[topic];
        if earlier >= limit {
            Voice::Nothing
        } else if groups[topic].is_some_and(is_within_share) {
            Voice::TopicAndGroup
        } else {
            Voice::Topic
        }
    };
    topics.iter().map(voice_of).collect()
}

#[cfg(test)]
#[test]
fn a_group_hears_its_topics_in_proportion() {
    let sizes = [10_000, 500, 30, 40];
    let topics: Vec<usize> = (0..4).flat_map(|topic| vec![topic; sizes[topic]]).collect();
    let voices = voices(&topics, &[Some(0), Some(0), Some(1), None]);
    let count = |voice| {
        let of_topic =
            |topic| topics.iter().zip(&voices).filter(|&x| x == (&topic, &voice)).count();
        [0, 1, 2, 3].map(of_topic)
    };
    assert_eq!(count(Voice::TopicAndGroup), [200, 10, 30, 0]);
    assert_eq!(count(Voice::Topic), [0, 190, 0, 40]);
}
