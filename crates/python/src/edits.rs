//! The edits that need no rows. Each gives another model.

use pyo3::prelude::*;
use tersely::{Destination, Error, GroupId, NameRequest, Revision, Subject, TopicId};

use crate::failure::Failure;
use crate::model::Model;
use crate::work::Run;

#[derive(FromPyObject)]
pub(crate) enum Group {
    Id(u32),
    Name(String),
}

/// A topic, with the name, the group and the group's name that an edited table gives it.
type Line = (u32, Option<String>, Option<u32>, Option<String>);

#[pyfunction]
pub(crate) fn rename(py: Python<'_>, model: Model, id: u32, name: String) -> PyResult<Model> {
    edited(py, model, move |model| model.rename(TopicId(id), &name))
}

#[pyfunction]
pub(crate) fn merge(py: Python<'_>, model: Model, ids: Vec<u32>) -> PyResult<Model> {
    let ids: Vec<TopicId> = ids.into_iter().map(TopicId).collect();
    edited(py, model, move |model| model.merge(&ids))
}

#[pyfunction]
pub(crate) fn move_topic(py: Python<'_>, model: Model, id: u32, group: Group) -> PyResult<Model> {
    let to = match group {
        Group::Id(id) => Destination::Id(GroupId(id)),
        Group::Name(name) => Destination::Name(name),
    };
    edited(py, model, move |model| model.move_topic(TopicId(id), &to))
}

#[pyfunction]
pub(crate) fn drop_topic(py: Python<'_>, model: Model, id: u32, undo: bool) -> PyResult<Model> {
    let id = TopicId(id);
    edited(py, model, move |model| if undo { model.undo_drop(id) } else { model.drop_topic(id) })
}

#[pyfunction]
pub(crate) fn apply(py: Python<'_>, model: Model, lines: Vec<Line>) -> PyResult<Model> {
    let revision = |(id, name, group, group_name): Line| {
        let mut revision = Revision::of(TopicId(id));
        if let Some(name) = name {
            revision = revision.name(name);
        }
        revision.changed_group(model.0.taxonomy(), group.map(GroupId), group_name.as_deref())
    };
    let revisions: Vec<Revision> = lines.into_iter().map(revision).collect();
    edited(py, model, move |model| model.apply(&revisions))
}

#[pyfunction]
pub(crate) fn set_off_topic(py: Python<'_>, model: Model, share: f64) -> PyResult<Model> {
    edited(py, model, move |model| model.set_off_topic(share))
}

/// Calls `name` with the kind and the id of each subject, its name so far, its keywords, its topics and its neighbours' names.
#[pyfunction]
pub(crate) fn name_with(model: &Model, name: &Bound<'_, PyAny>) -> PyResult<Model> {
    let mut model = (*model.0).clone();
    model.name_with(|request: &NameRequest<'_>| {
        let (kind, id) = match request.subject {
            Subject::Topic(id) => ("topic", id.0),
            Subject::Group(id) => ("group", id.0),
        };
        let topics: Vec<(u32, &str)> =
            request.topics.iter().map(|topic| (topic.id().0, topic.name())).collect();
        let answer =
            name.call1((kind, id, request.name, &request.keywords, topics, &request.neighbors));
        answer.and_then(|answer| answer.extract()).map_err(Failure::raised)
    })?;
    Ok(model.into())
}

fn edited(
    py: Python<'_>,
    model: Model,
    edit: impl FnOnce(&mut tersely::Model) -> Result<(), Error> + Send + 'static,
) -> PyResult<Model> {
    Run::default().run(py, move |_| {
        let mut model = (*model.0).clone();
        edit(&mut model)?;
        Ok(model.into())
    })
}
