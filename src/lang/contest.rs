//! A checked contest, and what it can reach.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::check::{Checked, Checker, ExtraMeasure, MAX_MEASURES};
use super::program::{Bits, Datum, Program, Type};
use super::syntax::parse_expression;
use super::{ParameterId, Rules, names};
use crate::error::{Error, ErrorKind, Place, Result, suggest};
use crate::value::{Kind, Value};

/// A contest, checked and with its functions inlined. Cheap to clone.
#[derive(Clone)]
pub struct Contest(Arc<Parts>);

struct Parts {
    rules: Rules,
    /// Among the rules' contests.
    index: usize,
    extras: Arc<[ExtraMeasure]>,
    checked: Checked,
    parameters: Vec<ParameterId>,
    assumptions: Vec<Assumption>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Measure {
    pub name: String,
    /// Never a list.
    pub kind: Kind,
    /// Every label that it can take; empty for other kinds.
    pub labels: Vec<String>,
    /// Whether every path through the contest reaches it.
    pub always: bool,
    /// The `##` lines before it, or the expression of a sweep's own measure.
    pub doc: String,
}

/// Someone who has choices in a contest.
#[derive(Clone, Debug, PartialEq)]
pub struct Player {
    pub name: String,
    /// It holds how he plays.
    pub parameter: ParameterId,
    pub wants_highest: bool,
    /// Whether each of his choices has one.
    pub has_habit: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Assumption {
    /// The parameter, function or contest that it stands before or in.
    pub subject: String,
    pub text: String,
    /// The file's name, without its folder.
    pub file: String,
    pub line: usize,
}

impl Assumption {
    pub(super) fn new(subject: &str, (text, place): &(String, Place)) -> Self {
        Self {
            subject: subject.to_owned(),
            text: text.clone(),
            file: place.file_name().to_owned(),
            line: place.line(),
        }
    }
}

impl Rules {
    /// An unknown name is an error that has the nearest name but no place.
    pub fn contest(&self, name: &str) -> Result<Contest> {
        self.contest_with(name, &[]).map_err(|error| error.or_kind(ErrorKind::Rules))
    }

    /// The contest with a sweep's own measures after its own: each a name and its expression.
    pub fn contest_with(&self, name: &str, measures: &[(String, Place)]) -> Result<Contest> {
        let names = self.contest_names();
        let Some(index) = names.iter().position(|&known| known == name) else {
            return Err(Error::new(format!(
                "{} has no contest called `{name}`",
                self.files()[0].source.name
            ))
            .remedy(suggest(name, names)));
        };
        // The checker refuses the one past the limit.
        let extras = measures
            .iter()
            .take(MAX_MEASURES + 1)
            .map(|(name, text)| Ok(ExtraMeasure { name: name.clone(), value: parse_expression(text)? }));
        let extras: Arc<[_]> = extras.collect::<Result<_>>()?;
        let own = self.measure_names(index);
        for (count, extra) in extras.iter().enumerate() {
            let known = own.iter().chain(extras[..count].iter().map(|earlier| &earlier.name));
            names::check_expression(self.declared(), &extra.value, known.map(String::as_str).collect())?;
        }
        Contest::new(self, index, extras, Checker::new(self.declared(), self.types()))
    }
}

impl Contest {
    fn new(rules: &Rules, index: usize, extras: Arc<[ExtraMeasure]>, checker: Checker) -> Result<Self> {
        let declared = &rules.declared().contests[index];
        let checked = checker.contest(declared, &extras)?;
        rules.refuse_impossible_labels(&checked)?;
        if checked.measures.is_empty() {
            return Err(Error::at(
                &declared.name,
                format!("the contest `{}` measures nothing", declared.name.text()),
            )
            .remedy("say what to count, as in `measure won = roll >= 10`"));
        }
        let mut parameters = rules.with_those_they_read(&checked.parameters);
        parameters.sort();
        let of_parameters =
            parameters.iter().map(|id| &rules.declared().parameters[id.0]).flat_map(|parameter| {
                parameter.doc.assumed.iter().map(|assumed| Assumption::new(parameter.name.text(), assumed))
            });
        let assumptions = of_parameters.chain(checked.assumptions.iter().cloned()).collect();
        Ok(Self(Arc::new(Parts { rules: rules.clone(), index, extras, checked, parameters, assumptions })))
    }

    pub fn name(&self) -> &str {
        self.rules().declared().contests[self.0.index].name.text()
    }

    /// Its name, in the rules.
    pub fn place(&self) -> &Place {
        &self.0.rules.declared().contests[self.0.index].name
    }

    pub fn doc(&self) -> &str {
        &self.rules().declared().contests[self.0.index].doc.text
    }

    pub fn rules(&self) -> &Rules {
        &self.0.rules
    }

    /// The consts and inputs that it can reach, in the order of their ids.
    pub fn parameters(&self) -> &[ParameterId] {
        &self.0.parameters
    }

    pub fn measures(&self) -> &[Measure] {
        &self.0.checked.measures
    }

    /// Those who have a choice in it, as they are declared.
    pub fn players(&self) -> &[Player] {
        &self.0.checked.players
    }

    /// The measure that its players want, if it has any.
    pub fn goal(&self) -> Option<usize> {
        self.0.checked.goal
    }

    /// Every `## Assumed:` line that it can reach, those of its parameters included.
    pub fn assumptions(&self) -> &[Assumption] {
        &self.0.assumptions
    }

    pub(crate) fn program(&self) -> &Program {
        &self.0.checked.program
    }

    pub(crate) fn reads_field(&self, name: &str) -> bool {
        self.0.checked.read_fields.contains(name)
    }

    pub(crate) fn measure_types(&self) -> &[Type] {
        &self.0.checked.measure_types
    }

    pub(crate) fn measured(&self, measure: usize, bits: Bits) -> Value {
        self.value(&Datum::One(bits), &self.measure_types()[measure])
    }

    pub(crate) fn value(&self, datum: &Datum, ty: &Type) -> Value {
        self.rules().declared().labels.value(datum, ty)
    }

    /// The same contest, with a program that tells what it does.
    pub(crate) fn narrated(&self) -> Result<Self> {
        let Parts { rules, index, extras, .. } = &*self.0;
        Self::new(
            rules,
            *index,
            Arc::clone(extras),
            Checker::new(rules.declared(), rules.types()).narrating(),
        )
    }
}
