//! Catching mistyped labels. A function may be called with different labels in different places,
//! so a comparison is wrong only if it can hold in none of them.

use indexmap::{IndexMap, IndexSet};

use super::{Checker, Typed, address};
use crate::error::{Error, Place, Result, suggest};
use crate::lang::ParameterId;
use crate::lang::program::{Bits, Expr, LabelSet, Labels, Type};
use crate::lang::syntax::ast::{self, ExprKind};
use crate::value::Value;

/// What the labels written in comparisons were compared with.
#[derive(Default)]
pub struct LabelUses {
    compared: IndexMap<usize, Compared>,
    /// Labels that a parameter with no `in` list was compared with.
    pub admitted: IndexSet<(ParameterId, Bits)>,
    /// The keys of those that a habit gives, which are compared with its options.
    pub habits: IndexSet<usize>,
}

struct Compared {
    label: Bits,
    place: Place,
    /// All that the other side can hold.
    others: IndexSet<Bits>,
    /// Whether the other side was always a label written in a call. A function may well have an
    /// option that no call uses yet.
    only_arguments: bool,
}

impl LabelUses {
    pub fn add(&mut self, more: &Self) {
        self.admitted.extend(&more.admitted);
        self.habits.extend(&more.habits);
        for (&key, compared) in &more.compared {
            self.note(key, compared.label, &compared.place, &compared.others, compared.only_arguments);
        }
    }

    fn note(&mut self, key: usize, label: Bits, place: &Place, others: &IndexSet<Bits>, is_argument: bool) {
        let new = || Compared { label, place: place.clone(), others: IndexSet::new(), only_arguments: true };
        let compared = self.compared.entry(key).or_insert_with(new);
        if !compared.others.contains(&label) {
            compared.others.extend(others.get(&label).map_or(others.iter().collect(), |same| vec![same]));
        }
        compared.only_arguments &= is_argument;
    }

    /// Refuses the comparisons that can never hold, apart from those that `settled` has passed.
    pub fn refuse_impossible(&self, settled: &Self, labels: &Labels) -> Result<()> {
        for (key, compared) in &self.compared {
            if compared.others.contains(&compared.label) || settled.compared.contains_key(key) {
                continue;
            }
            let label = labels.text(compared.label);
            let others: Vec<_> = compared.others.iter().map(|&other| labels.text(other)).collect();
            let is_slip = |other: &str| {
                label.len() > 3
                    && strsim::damerau_levenshtein(&label.to_lowercase(), &other.to_lowercase()) <= 1
            };
            if !compared.only_arguments || others.iter().any(|other| is_slip(other)) {
                let cause = match self.habits.contains(key) {
                    true => format!("this habit is \"{label}\", which is never an option"),
                    false => format!("the other side can never be \"{label}\""),
                };
                return Err(Error::at(&compared.place, cause)
                    .remedy(suggest(&label, others.iter().map(|other| &**other))));
            }
        }
        Ok(())
    }
}

impl Checker<'_> {
    /// A spreadsheet's label among `others` that is this one but for letter case, or else this one.
    fn spelling(&self, label: Bits, others: &LabelSet) -> Bits {
        let (labels, known) = (&self.declared.labels, &self.declared.spreadsheet_labels);
        if known.is_empty() || others.labels.contains(&label) {
            return label;
        }
        let alike = known.get(&labels.text(label).to_lowercase()).map(|alike| labels.number(alike));
        alike.filter(|alike| others.labels.contains(alike)).unwrap_or(label)
    }

    /// With its written labels spelt as the spreadsheet that it is compared with spells them.
    pub(super) fn respelt(&self, mut value: Typed, other: &Type) -> Typed {
        fn respell(expr: &mut Expr, spelling: &impl Fn(Bits) -> Bits) {
            match expr {
                Expr::Literal(label) => *label = spelling(*label),
                Expr::Told(_, inside) => respell(inside, spelling),
                Expr::List(entries) => entries.iter_mut().for_each(|entry| respell(entry, spelling)),
                _ => {}
            }
        }
        if let (Type::Label(_), Type::Label(others)) = (value.ty.leaf(), other.leaf()) {
            respell(&mut value.expr, &|label| self.spelling(label, others));
        }
        value
    }

    /// Notes the labels written in `side` as compared with `other`.
    pub(super) fn note_labels(&mut self, side: &ast::Expr, ty: &Type, other: &ast::Expr, other_ty: &Type) {
        let (Type::Label(own), Type::Label(others)) = (ty.leaf(), other_ty.leaf()) else { return };
        let written = match &side.kind {
            ExprKind::List(entries) => entries.as_slice(),
            _ => std::slice::from_ref(side),
        };
        if !others.open.is_empty() {
            let admitted =
                others.open.iter().flat_map(|&id| own.labels.iter().map(move |&label| (id, label)));
            self.pass
                .label_uses
                .admitted
                .extend(admitted.filter(|(_, label)| !others.labels.contains(label)));
            return;
        }
        let is_argument = self.is_literal_argument(other);
        for expr in written {
            if let ExprKind::Literal(Value::Label(label)) = &expr.kind {
                let label = self.spelling(self.declared.labels.number(label), others);
                self.pass.label_uses.note(address(expr), label, &expr.place, &others.labels, is_argument);
            }
        }
    }
}
