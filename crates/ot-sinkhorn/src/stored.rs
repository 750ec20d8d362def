//! Serde. What is read goes through the same checks as what is built.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{Method, Sinkhorn, SinkhornBuilder};

#[derive(Serialize, Deserialize)]
#[serde(remote = "Sinkhorn", deny_unknown_fields)]
struct SinkhornFields {
    regularization: f64,
    tolerance: Option<f64>,
    max_iterations: usize,
    method: Method,
}

impl Serialize for Sinkhorn {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        SinkhornFields::serialize(self, serializer)
    }
}

impl<'de> Deserialize<'de> for Sinkhorn {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        SinkhornBuilder(SinkhornFields::deserialize(deserializer)?)
            .build()
            .map_err(D::Error::custom)
    }
}

#[cfg(test)]
#[test]
fn settings_come_back_equal_and_checked() {
    let sinkhorn = Sinkhorn::builder(0.25).method(Method::LogDomain).build().unwrap();
    let json = serde_json::to_string(&sinkhorn).unwrap();
    assert_eq!(serde_json::from_str::<Sinkhorn>(&json).unwrap(), sinkhorn);
    assert!(serde_json::from_str::<Sinkhorn>(&json.replace("0.25", "-1")).is_err());
}
