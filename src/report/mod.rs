//! The balance report: one page that holds all that it shows.

mod page;

pub use page::{STYLE, figure, masthead, page};
