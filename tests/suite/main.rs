//! The integration tests: one binary, since each link is slow, with a module for each topic.

mod odds_of;
mod published;
mod reference;
mod support;
