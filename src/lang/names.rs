//! The check of names. It covers every line, also those that no contest reaches, and finds the
//! order in which parameters can be worked out.

use rustc_hash::FxHashMap;

use super::ParameterId;
use super::check::{BUILTINS, builtin};
use super::declarations::{Cards, Declarations, Declared, declared_twice};
use super::lost::refuse_lost_lines;
use super::scoped::Scoped;
use super::syntax::ast::{Expr, ExprKind, Function, Holder, Limits, Name, Statement, StatementKind, Target};
use super::syntax::{is_die, remedy_for_word};
use crate::error::{Error, Result, nearest, suggest};

/// Checks all declarations, and gives the parameters so that each comes after those it reads.
pub fn check_all(declared: &Declarations) -> Result<Vec<ParameterId>> {
    let mut mentions = FxHashMap::default();
    for (index, parameter) in declared.parameters.iter().enumerate() {
        let mut names = Names::new(declared);
        names.expression(&parameter.default)?;
        if let Some(Limits::Range(limits) | Limits::OneOf(limits)) = &parameter.limits {
            names.expression(limits)?;
        }
        mentions.insert(Declared::Parameter(ParameterId(index)), names.mentions);
    }
    for (index, function) in declared.functions.iter().enumerate() {
        mentions.insert(Declared::Function(index), Names::new(declared).function(function)?);
    }
    for (index, table) in declared.tables.iter().enumerate() {
        let columns = table.parameters().map(|id| (Declared::Parameter(id), &table.name));
        mentions.insert(Declared::Table(index), columns.collect());
    }
    for (index, deck) in declared.decks.iter().enumerate() {
        let mut names = Names::new(declared);
        if let Cards::Written(cards) = &deck.cards {
            names.expression(cards)?;
        }
        mentions.insert(Declared::Deck(index), names.mentions);
    }
    for contest in &declared.contests {
        Names::new(declared).function(contest)?;
    }
    in_order(declared, &mentions)
}

/// Checks an expression from outside the rules, where the names `also` are known too.
pub fn check_expression<'a>(declared: &'a Declarations, expr: &'a Expr, also: Vec<&'a str>) -> Result<()> {
    let mut names = Names::new(declared);
    also.into_iter().for_each(|name| names.locals.push(name, ()));
    names.expression(expr)
}

type Mentions<'a> = Vec<(Declared, &'a Name)>;

/// A depth-first walk with a stack of its own, since a chain of defaults may be long.
fn in_order(declared: &Declarations, mentions: &FxHashMap<Declared, Mentions>) -> Result<Vec<ParameterId>> {
    let parameters = (0..declared.parameters.len()).map(|index| Declared::Parameter(ParameterId(index)));
    let mut is_finished = FxHashMap::default();
    let mut order = Vec::new();
    for root in parameters
        .chain((0..declared.functions.len()).map(Declared::Function))
        .chain((0..declared.decks.len()).map(Declared::Deck))
    {
        let mut open = Vec::new();
        let mut next = Some((root, declared.name(root)));
        loop {
            match next.map(|(target, name)| (target, name, is_finished.get(&target))) {
                Some((target, name, Some(false))) => return Err(circle(target, name)),
                Some((target, _, None)) => {
                    is_finished.insert(target, false);
                    open.push((target, mentions[&target].iter()));
                }
                Some(_) => {}
                None => {
                    let Some((finished, _)) = open.pop() else { break };
                    is_finished.insert(finished, true);
                    if let Declared::Parameter(id) = finished {
                        order.push(id);
                    }
                }
            }
            next = open.last_mut().and_then(|(_, rest)| rest.next().copied());
        }
    }
    Ok(order)
}

fn circle(target: Declared, name: &Name) -> Error {
    match target {
        Declared::Parameter(_) => {
            Error::at(name, format!("the default of `{}` depends on itself", name.text()))
                .remedy("give one parameter in the circle a plain value")
        }
        Declared::Table(_) | Declared::Deck(_) => {
            Error::at(name, format!("`{}` depends on itself", name.text()))
                .remedy("give what its entries share a name of its own, with `const`")
        }
        Declared::Function(_) => {
            Error::at(name, format!("`{}` ends up calling itself, but functions do not recurse", name.text()))
                .remedy("repeat with `while` or `for`")
        }
    }
}

struct Names<'a> {
    declared: &'a Declarations,
    locals: Scoped<'a, ()>,
    /// The statements so far in this function, for telling why a name is unknown.
    earlier: Vec<&'a Statement>,
    in_loop: bool,
    in_function: bool,
    mentions: Mentions<'a>,
}

impl<'a> Names<'a> {
    fn new(declared: &'a Declarations) -> Self {
        let (locals, earlier, mentions) = Default::default();
        Self { declared, locals, earlier, in_loop: false, in_function: false, mentions }
    }

    fn function(mut self, function: &'a Function) -> Result<Mentions<'a>> {
        self.in_function = true;
        self.declare(&function.parameters)?;
        self.block(&function.body)?;
        refuse_lost_lines(self.declared, function)?;
        Ok(self.mentions)
    }

    fn declare(&mut self, names: &'a [Name]) -> Result<()> {
        let mut seen = FxHashMap::default();
        for name in names {
            if let Some(first) = seen.insert(name.text(), name).filter(|_| name.text() != "_") {
                return Err(declared_twice(name, first).remedy("rename one of them"));
            }
            self.locals.push(name.text(), ());
        }
        Ok(())
    }

    fn is_local(&self, name: &Name) -> bool {
        self.locals.find(name.text(), 0).is_some()
    }

    fn block(&mut self, block: &'a [Statement]) -> Result<()> {
        let outer = self.locals.len();
        for statement in block {
            self.statement(statement)?;
            self.earlier.push(statement);
        }
        self.locals.truncate(outer);
        Ok(())
    }

    fn loop_body(&mut self, body: &'a [Statement]) -> Result<()> {
        let outer = std::mem::replace(&mut self.in_loop, true);
        self.block(body)?;
        self.in_loop = outer;
        Ok(())
    }

    fn statement(&mut self, statement: &'a Statement) -> Result<()> {
        match &statement.kind {
            StatementKind::Let(names, value) => {
                self.expression(value)?;
                self.declare(names)
            }
            StatementKind::Assign(target, _, value) => {
                self.target(target)?;
                self.expression(value)
            }
            StatementKind::AssignSeveral(targets, values) => {
                targets
                    .iter()
                    .filter(|target| target.place.text() != "_")
                    .try_for_each(|target| self.target(target))?;
                self.each(values)
            }
            StatementKind::ForEach(name, list, body) => {
                self.expression(list)?;
                self.for_body(name, body)
            }
            StatementKind::While(condition, body) => {
                // A `break` inside the condition would belong to no loop clearly.
                let outer = std::mem::replace(&mut self.in_loop, false);
                self.expression(condition)?;
                self.in_loop = outer;
                self.loop_body(body)
            }
            StatementKind::For(repeat) => {
                self.each([&repeat.from, &repeat.to].into_iter().chain(&repeat.by))?;
                self.for_body(&repeat.name, &repeat.body)
            }
            StatementKind::Break | StatementKind::Continue if self.in_loop => Ok(()),
            StatementKind::Break | StatementKind::Continue => {
                Err(Error::at(&statement.place, format!("`{}` is outside any loop", statement.place.text()))
                    .remedy("to end a function or a contest, write `return`"))
            }
            StatementKind::Return(_) | StatementKind::Measure(..) if !self.in_function => {
                Err(Error::at(&statement.place, "this belongs in a function or a contest"))
            }
            StatementKind::Return(values) => self.each(values),
            StatementKind::Measure(_, value) | StatementKind::Expr(value) => self.expression(value),
        }
    }

    fn for_body(&mut self, name: &'a Name, body: &'a [Statement]) -> Result<()> {
        self.locals.push(name.text(), ());
        self.loop_body(body)?;
        self.locals.truncate(self.locals.len() - 1);
        Ok(())
    }

    fn target(&mut self, target: &'a Target) -> Result<()> {
        if let Holder::Variable(name) = &target.holder {
            self.assigned(name)?;
        }
        self.each(target.parts())
    }

    fn assigned(&self, name: &Name) -> Result<()> {
        let text = name.text();
        if self.is_local(name) {
            Ok(())
        } else if let Some(Declared::Deck(_)) = self.declared.named(text) {
            Err(Error::at(name, format!("`{text}` is a deck, so it cannot be assigned"))
                .remedy("change it with `draw`, `put` and `reshuffle`"))
        } else if let Some(declared @ (Declared::Parameter(_) | Declared::Table(_))) =
            self.declared.named(text)
        {
            let what = if matches!(declared, Declared::Table(_)) { "a table" } else { "a const or an input" };
            Err(Error::at(name, format!("`{text}` is {what}, so it cannot be assigned"))
                .remedy(format!("work on a copy: `let {text} = {text}`")))
        } else {
            let remedy = match nearest(text, self.locals.names()) {
                Some(local) => format!("did you mean `{local}`?"),
                None => format!("start it with `let {text} = …`"),
            };
            Err(Error::at(name, format!("there is no variable called `{text}`")).remedy(remedy))
        }
    }

    fn each(&mut self, exprs: impl IntoIterator<Item = &'a Expr>) -> Result<()> {
        exprs.into_iter().try_for_each(|expr| self.expression(expr))
    }

    fn expression(&mut self, expr: &'a Expr) -> Result<()> {
        match &expr.kind {
            ExprKind::Name(name) => self.read(name),
            ExprKind::Call(name, arguments) => {
                self.call(name, arguments.len())?;
                self.each(arguments)
            }
            ExprKind::If(arms, otherwise) => {
                for (condition, block) in arms {
                    self.expression(condition)?;
                    self.block(block)?;
                }
                otherwise.iter().try_for_each(|block| self.block(block))
            }
            ExprKind::Dice(dice) if let Some(word) = self.declared.name_in(dice) => self.read(word),
            _ => self.each(expr.parts()),
        }
    }

    fn read(&mut self, name: &'a Name) -> Result<()> {
        let text = name.text();
        if self.is_local(name) {
            return Ok(());
        }
        match self.declared.named(text) {
            Some(declared @ (Declared::Parameter(_) | Declared::Table(_) | Declared::Deck(_))) => {
                self.mentions.push((declared, name));
                if let Declared::Parameter(id) = declared {
                    self.mentions
                        .extend(self.declared.table_of_rows(id).map(|table| (Declared::Table(table), name)));
                }
                Ok(())
            }
            Some(Declared::Function(_)) => {
                Err(Error::at(name, format!("`{text}` is a function"))
                    .remedy(format!("call it: `{text}(…)`")))
            }
            None => {
                Err(Error::at(name, format!("nothing is called `{text}` here")).remedy(self.remedy_for(text)))
            }
        }
    }

    fn remedy_for(&self, unknown: &str) -> String {
        let is_it = |name: &Name| name.text() == unknown;
        let written_earlier = self.earlier.iter().rev().find_map(|statement| match &statement.kind {
            StatementKind::Let(names, _) if names.iter().any(is_it) => Some(format!(
                "the `let` on line {} lasts only to the end of its block; move it above the block",
                statement.place.line()
            )),
            StatementKind::Measure(name, _) if is_it(name) => {
                Some(format!("a measure cannot be read back; name its value first, with `let {unknown} = …`"))
            }
            _ => None,
        });
        let known: Vec<_> = self.locals.names().chain(self.declared.value_names()).collect();
        let dice = known
            .iter()
            .find_map(|count| Some((count, unknown.strip_prefix(count).filter(|die| is_die(die))?)));
        let near = nearest(unknown, known.iter().copied().chain(["true", "false"]));
        match (written_earlier, dice, near) {
            (Some(remedy), ..) => remedy,
            (_, Some((count, die)), _) => {
                format!("a computed number of dice goes in brackets: `({count}){die}`")
            }
            _ if let Some(table) =
                self.declared.tables.iter().find(|table| table.column(unknown).is_some()) =>
            {
                format!(
                    "a field comes after its piece, as in `piece.{unknown}`; `{}` has one so named",
                    table.name.text()
                )
            }
            _ if self.declared.tables.iter().any(|table| table.row(unknown).is_some()) && near.is_none() => {
                format!("the name of a row goes in quotes: \"{unknown}\"")
            }
            _ if let Some(remedy) = remedy_for_word(unknown).filter(|_| near.is_none()) => remedy.to_owned(),
            (.., Some(near)) => format!("did you mean `{near}`?"),
            _ if known.is_empty() && !self.in_function => {
                format!("dice are written as `3d6`, and a label goes in quotes: \"{unknown}\"")
            }
            _ if self.in_function => {
                format!("declare it with `let`, `input` or `const`; a label goes in quotes: \"{unknown}\"")
            }
            _ => suggest(unknown, known),
        }
    }

    fn call(&mut self, name: &'a Name, given: usize) -> Result<()> {
        let text = name.text();
        let (takes, example) = if let Some(declared @ Declared::Function(index)) = self.declared.named(text) {
            self.mentions.push((declared, name));
            let parameters: Vec<_> =
                self.declared.functions[index].parameters.iter().map(Name::text).collect();
            (parameters.len()..=parameters.len(), format!("{text}({})", parameters.join(", ")))
        } else if let Some(builtin) = builtin(text) {
            (builtin.takes.clone(), builtin.example.to_owned())
        } else {
            let own = self.declared.functions.iter().map(|function| function.name.text());
            let remedy = match text {
                "total" => "did you mean `sum`?".to_owned(),
                "shuffle" => "a deck's order is always unknown; to put all its cards back, write `reshuffle`"
                    .to_owned(),
                "sort" | "sorted" => {
                    "`for x in pool` goes from the highest die down, and `order(g.hp)` sorts a group"
                        .to_owned()
                }
                "filter" | "select" => "write `keep(party.hp > 0)`".to_owned(),
                "discard" | "append" | "push" => {
                    "`put(deck, card)` adds to a deck, and `join(a, b)` makes one group of two".to_owned()
                }
                "pick" | "decide" | "choice" => {
                    "a player decides with `choose(hero, [\"stay\", \"go\"])`, and chance with `random`"
                        .to_owned()
                }
                "top" | "deal" | "take" | "pop" => {
                    "take cards with `draw(cards)` or `draw(cards, 5)`".to_owned()
                }
                "chance" | "rand" => "roll for it, as in `d100 <= 35`".to_owned(),
                "pow" => "did you mean `power`?".to_owned(),
                _ => suggest(text, own.chain(BUILTINS.iter().map(|builtin| builtin.name))),
            };
            return Err(Error::at(name, format!("there is no function called `{text}`")).remedy(remedy));
        };
        if takes.contains(&given) {
            return Ok(());
        }
        let least = *takes.start();
        let more = match *takes.end() {
            most if most == least => String::new(),
            most if most == least + 1 => format!(" or {most}"),
            _ => " or more".to_owned(),
        };
        let values = if least == 1 && more.is_empty() { "value" } else { "values" };
        Err(Error::at(name, format!("`{text}` takes {least}{more} {values}, but is given {given}"))
            .remedy(format!("call it as `{example}`")))
    }
}
