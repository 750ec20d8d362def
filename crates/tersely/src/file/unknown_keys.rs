//! Keeping the keys of a header that this version does not know, at any depth.
//!
//! They are held in a tree shaped like the header. The list of topics goes by their ids and that
//! of arrays by their names, so that keys stay with their items through edits.

use serde_json::{Map, Value};

type Keys = Map<String, Value>;

/// What `given` has and `known` lacks.
pub(super) fn find(given: &Value, known: &Value) -> Keys {
    let mut unknown = Keys::new();
    match (given, known) {
        (Value::Object(given), Value::Object(known)) => {
            for (key, value) in given {
                match known.get(key) {
                    Some(known) => add_branch(&mut unknown, key.clone(), find(value, known)),
                    None => drop(unknown.insert(key.clone(), value.clone())),
                }
            }
        }
        (Value::Array(given), Value::Array(known)) => {
            for (item, known) in given.iter().zip(known) {
                if let Some(id) = identity(known) {
                    add_branch(&mut unknown, id, find(item, known));
                }
            }
        }
        _ => {}
    }
    unknown
}

/// What tells an item of a list from the others.
fn identity(item: &Value) -> Option<String> {
    item.get("id").or(item.get("name")).map(Value::to_string)
}

fn add_branch(tree: &mut Keys, key: String, branch: Keys) {
    if !branch.is_empty() {
        tree.insert(key, branch.into());
    }
}

/// Puts what [`find`] found back into a header.
pub(super) fn restore(header: &mut Value, unknown: &Keys) {
    match header {
        Value::Object(known) => {
            for (key, value) in unknown {
                match (known.get_mut(key), value) {
                    (Some(known), Value::Object(branch)) => restore(known, branch),
                    (Some(_), _) => {}
                    (None, _) => drop(known.insert(key.clone(), value.clone())),
                }
            }
        }
        Value::Array(items) => {
            for item in items {
                let branch = identity(item).and_then(|id| unknown.get(&id));
                if let Some(Value::Object(branch)) = branch {
                    restore(item, branch);
                }
            }
        }
        _ => {}
    }
}
