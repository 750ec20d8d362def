//! The whole fit, with every choice that is left open made as it measured best.

mod fit;
mod memory;
mod params;
mod passes;
mod pinned;
mod plan;
mod run;
mod step;
mod texts;
mod trainer;
mod tuning;

pub use fit::RecipeFit;
pub use params::{Mode, Recipe, RecipeBuilder};
pub use step::Step;
pub use trainer::RecipeTrainer;
