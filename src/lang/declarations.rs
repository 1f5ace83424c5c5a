//! Everything that a rule set's files declare, by name.

use rustc_hash::FxHashMap;

use super::ParameterId;
use super::check::builtin;
use super::program::Labels;
use super::syntax::ast::{self, Name};
use crate::error::{Error, Result};

#[derive(Default)]
pub struct Declarations {
    pub parameters: Vec<ast::Parameter>,
    pub functions: Vec<ast::Function>,
    /// Nothing in the rules names a contest, so one may share its name with a function or parameter.
    pub contests: Vec<ast::Function>,
    pub labels: Labels,
    names: FxHashMap<String, Declared>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Declared {
    Parameter(ParameterId),
    Function(usize),
}

impl Declarations {
    pub fn new(files: Vec<ast::File>) -> Result<Self> {
        let mut all = Self::default();
        for file in files {
            all.parameters.extend(file.parameters);
            all.functions.extend(file.functions);
            all.contests.extend(file.contests);
        }
        let parameters = (0..all.parameters.len()).map(|index| Declared::Parameter(ParameterId(index)));
        for declared in parameters.chain((0..all.functions.len()).map(Declared::Function)) {
            let name = all.name(declared).clone();
            if matches!(declared, Declared::Function(_)) && builtin(name.text()).is_some() {
                return Err(Error::at(&name, format!("`{}` is a built-in function", name.text()))
                    .remedy("give yours another name"));
            }
            if let Some(first) = all.names.insert(name.text().to_owned(), declared) {
                return Err(declared_twice(&name, all.name(first)));
            }
        }
        let mut contests = FxHashMap::default();
        for contest in &all.contests {
            if let Some(first) = contests.insert(contest.name.text(), &contest.name) {
                return Err(declared_twice(&contest.name, first));
            }
        }
        Ok(all)
    }

    pub fn name(&self, declared: Declared) -> &Name {
        match declared {
            Declared::Parameter(id) => &self.parameters[id.0].name,
            Declared::Function(index) => &self.functions[index].name,
        }
    }

    pub fn named(&self, name: &str) -> Option<Declared> {
        self.names.get(name).copied()
    }

    pub fn parameter_id(&self, name: &str) -> Option<ParameterId> {
        match self.named(name)? {
            Declared::Parameter(id) => Some(id),
            Declared::Function(_) => None,
        }
    }

    pub fn function(&self, name: &str) -> Option<&ast::Function> {
        match self.named(name)? {
            Declared::Function(index) => Some(&self.functions[index]),
            Declared::Parameter(_) => None,
        }
    }

    pub fn parameter_names(&self) -> impl Iterator<Item = &str> {
        self.parameters.iter().map(|parameter| parameter.name.text())
    }
}

pub fn declared_twice(name: &Name, other: &Name) -> Error {
    // The designer's own file is read before those that it uses.
    let (name, other) = if name.source() == other.source() { (name, other) } else { (other, name) };
    Error::at(name, format!("`{}` is declared twice", name.text()))
        .note(format!("the other is in {}, line {}", other.source().name, other.line()))
        .remedy("rename one of them; to change a parameter's value, set it in the sweep")
}
