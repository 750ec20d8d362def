//! Which settings go together, and what they imply.

use super::choices::{GraphKind, Preset, Prior, Search};
use super::declare::Line;
use super::group::Group::{self, BatchGraph, Embeddings, Gnns, Graph, Iteration};
use super::group::Group::{Online, Smoothing, Wmd};
use super::group_count::Groups;
use super::table::Builder;
use crate::base::{Error, Method};

impl Builder {
    /// Refuses settings that do not go together. Their ranges are checked as they are resolved.
    pub(super) fn validate(&self) -> Result<(), Error> {
        let method = self.settled_method().unwrap_or(Method::LapDmm);
        let context = format!("the method {method}");
        self.refuse(|line| !line.group.applies_to(method), &context)?;
        self.validate_smoothing()?;
        self.validate_graph(method)?;
        if self.prior == Some(Prior::Uniform) {
            self.refuse(|line| line.name == "alpha", "the uniform prior")?;
        }
        if let Some(word) = self.kept_words().iter().find(|word| self.ignore.contains(word)) {
            let context = format!("{word:?}, which is also to be ignored");
            return Err(Error::Inapplicable { name: "keep", context });
        }
        if self.topics.is_none() && !self.has_graph() {
            return Err(Error::Missing { name: "topics", context });
        }
        self.validate_group_count()?;
        self.validate_seeds()
    }

    fn validate_group_count(&self) -> Result<(), Error> {
        match self.groups {
            Some(Groups::Count(count))
                if count == 0 || self.topics.is_some_and(|topics| topics < count) =>
            {
                let allowed = "from 1 to the number of topics";
                Err(Error::Parameter { name: "groups", value: count as f64, allowed })
            }
            _ => Ok(()),
        }
    }

    fn validate_smoothing(&self) -> Result<(), Error> {
        let zero = match (self.rho, self.smoothing_steps) {
            (Some(0.0), _) => "rho",
            (_, Some(0)) => "smoothing_steps",
            _ => return Ok(()),
        };
        let groups = [Graph, Wmd, Smoothing, BatchGraph, Gnns];
        let is_useless = |line: &Line| groups.contains(&line.group) && line.name != zero;
        self.refuse(is_useless, "a fit with no smoothing")
    }

    fn validate_graph(&self, method: Method) -> Result<(), Error> {
        if self.search == Some(Search::Exact) {
            self.refuse_groups(&[Gnns], "an exact search")?;
        }
        let context = format!("the graph {}", self.graph_kind());
        match self.graph_kind() {
            GraphKind::Wmd if self.vectors.is_none() => {
                Err(Error::Missing { name: "vectors", context })
            }
            GraphKind::Wmd => self.refuse_groups(&[Embeddings], &context),
            GraphKind::Words => self.refuse_groups(&[Wmd, Embeddings], &context),
            GraphKind::Embeddings => self.refuse_groups(&[Wmd], &context),
            GraphKind::None if method == Method::OLapDmm => {
                self.refuse_groups(&[Wmd, Embeddings, Smoothing, Gnns], &context)
            }
            GraphKind::None => {
                let context = "lapdmm when it is none: that is the method dmm".into();
                Err(Error::Inapplicable { name: "graph", context })
            }
        }
    }

    fn validate_seeds(&self) -> Result<(), Error> {
        if self.seeds.is_empty() {
            return Ok(());
        }
        let name = "seed_words";
        if !self.has_graph() || self.is_paper() || self.sample == Some(0) {
            let context =
                "a fit from one random start; it needs lapdmm or olapdmm with the default preset";
            return Err(Error::Inapplicable { name, context: context.into() });
        }
        let mut listed = Vec::new();
        for word in self.seeds.iter().flat_map(|seed| &seed.words) {
            if listed.contains(&word) {
                let context = format!("{word:?}, which is listed for two topics");
                return Err(Error::Inapplicable { name, context });
            }
            listed.push(word);
        }
        if let Some(topics) = self.topics.filter(|&topics| topics < self.seeds.len()) {
            let allowed = "at least the number of seeded topics";
            return Err(Error::Parameter { name: "topics", value: topics as f64, allowed });
        }
        Ok(())
    }

    /// Refuses settings that do not suit where the embeddings come from: whether the rows have
    /// their own, and whether the caller brought an embedder.
    pub(crate) fn validate_embeddings(
        &self,
        has_own: bool,
        has_embedder: bool,
    ) -> Result<(), Error> {
        if has_own || has_embedder {
            self.refuse(|line| line.name == "encoder", "embeddings of your own")?;
        }
        let are_made = has_embedder || self.encoder.is_some();
        if self.encode.is_some() && !are_made {
            return Err(Error::Missing { name: "encoder", context: "the setting encode".into() });
        }
        self.validate_use_of_embeddings(has_own || are_made)
    }

    fn validate_use_of_embeddings(&self, are_given: bool) -> Result<(), Error> {
        let name = "embeddings";
        let are_needed = self.graph_kind() == GraphKind::Embeddings;
        let context = format!("the graph {}", self.graph_kind());
        if are_needed && !are_given {
            return Err(Error::Missing { name, context });
        }
        if are_needed || !are_given {
            return Ok(());
        }
        if self.graph.is_some() || self.vectors.is_some() {
            return Err(Error::Inapplicable { name, context });
        }
        match self.method.filter(|_| !self.has_graph()) {
            Some(method) => {
                Err(Error::Inapplicable { name, context: format!("the method {method}") })
            }
            None => Ok(()),
        }
    }

    /// Refuses what leaves a caller's own graph unused, and the settings of the one that it replaces.
    pub(crate) fn validate_own_graph(&self) -> Result<(), Error> {
        if self.rho == Some(0.0) || self.smoothing_steps == Some(0) {
            let context = "a fit with no smoothing".into();
            return Err(Error::Inapplicable { name: "graph", context });
        }
        let is_built_in = |line: &Line| {
            [Graph, Wmd, Gnns].contains(&line.group) || ["search", "symmetric"].contains(&line.name)
        };
        self.refuse(is_built_in, "a graph of your own")
    }

    /// The method that was chosen, or that other settings imply. Otherwise size decides.
    pub(super) fn settled_method(&self) -> Option<Method> {
        match self.method {
            None if self.has_any_of(&[Online]) => Some(Method::OLapDmm),
            None if self.has_any_of(&[BatchGraph, Iteration]) => Some(Method::LapDmm),
            method => method,
        }
    }

    /// The graph that was chosen, or that other settings imply.
    pub(super) fn graph_kind(&self) -> GraphKind {
        match self.graph {
            Some(kind) => kind,
            None if self.vectors.is_some() => GraphKind::Wmd,
            None if self.has_any_of(&[Embeddings]) => GraphKind::Embeddings,
            None => GraphKind::Words,
        }
    }

    pub(super) fn has_graph(&self) -> bool {
        let takes_one = self.method.is_none_or(|method| Graph.applies_to(method));
        takes_one && self.graph_kind() != GraphKind::None
    }

    pub(super) fn is_paper(&self) -> bool {
        self.preset == Some(Preset::Paper)
    }

    pub(super) fn has_any_of(&self, groups: &[Group]) -> bool {
        self.chosen().any(|line| groups.contains(&line.group))
    }

    fn refuse_groups(&self, groups: &[Group], context: &str) -> Result<(), Error> {
        self.refuse(|line| groups.contains(&line.group), context)
    }

    /// Names the first chosen setting that is of no use in `context`.
    fn refuse(&self, is_useless: impl Fn(&Line) -> bool, context: &str) -> Result<(), Error> {
        match self.chosen().find(|line| is_useless(line)) {
            Some(line) => Err(Error::Inapplicable { name: line.name, context: context.into() }),
            None => Ok(()),
        }
    }
}
