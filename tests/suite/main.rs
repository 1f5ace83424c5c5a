//! The integration tests: one binary, since each link is slow, with a module for each topic.

mod support;
