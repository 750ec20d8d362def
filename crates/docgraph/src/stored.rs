//! Serde. What is read goes through the same checks as what is built.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{DocId, Error, Gnns, GnnsBuilder, Graph, Neighbors, Starts, validate};

#[derive(Serialize, Deserialize)]
#[serde(remote = "Gnns", deny_unknown_fields)]
struct GnnsFields {
    restarts: usize,
    steps: usize,
    starts: Starts,
    seed: u64,
}

impl Serialize for Gnns {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        GnnsFields::serialize(self, serializer)
    }
}

impl<'de> Deserialize<'de> for Gnns {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        GnnsBuilder(GnnsFields::deserialize(deserializer)?).build().map_err(D::Error::custom)
    }
}

/// For each node, its neighbours with their distances.
impl Serialize for Graph {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let edges =
            |node| self.neighbors(node).iter().zip(self.distances(node)).collect::<Vec<_>>();
        serializer.collect_seq((0..self.node_count() as DocId).map(edges))
    }
}

impl<'de> Deserialize<'de> for Graph {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut graph = Self::empty();
        for (from, edges) in (0..).zip(Vec::<Vec<(DocId, f32)>>::deserialize(deserializer)?) {
            if let Some(&(to, _)) = edges.iter().find(|(_, distance)| !distance.is_finite()) {
                return Err(D::Error::custom(Error::NonFiniteDistance { from, to }));
            }
            graph.push(edges.into_iter());
        }
        validate(&graph).map(|()| graph).map_err(D::Error::custom)
    }
}

#[cfg(test)]
#[test]
fn all_come_back_equal_and_checked() {
    let pair = (Gnns::builder().steps(77).build().unwrap(), Graph::from_lists([[1], [0]]).unwrap());
    let json = serde_json::to_string(&pair).unwrap();
    assert_eq!(serde_json::from_str::<(Gnns, Graph)>(&json).unwrap(), pair);
    for (right, wrong) in [("77", "0"), ("[1,", "[2,")] {
        assert!(serde_json::from_str::<(Gnns, Graph)>(&json.replace(right, wrong)).is_err());
    }
}
