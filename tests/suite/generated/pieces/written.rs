//! A generated game of pieces, as rules.

use std::fmt::{self, Display};

use super::game::{FIELDS, GROUPS, Game, Group, Number, PIECES, Piece, ROWS, Statement};

const DECLARATIONS: &str = r#"table units = [
  { name: "ant", hp: 2, might: 1, bite: d2 },
  { name: "bee", hp: 3, might: 1, bite: 4 },
  { name: "cow", hp: 2, might: k, bite: d2 + 1 },
]
deck bag = [2 of 0, 1, mod(k, 3) of 2]
deck shop = [2 of units["ant"], units["bee"], units["cow"]]
fn strike(target) {
  target.hp -= 1
  if target.hp < 2 { return 2 }
  target.might += 1
  return target.hp
}"#;

impl Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Literal(number) => write!(f, "{number}"),
            Self::A => f.write_str("a"),
            Self::K => f.write_str("k"),
            Self::Die => f.write_str("d2"),
            Self::Field(piece, field) => write!(f, "{piece}.{}", FIELDS[*field]),
            Self::Binary(op, a, b) => write!(f, "({a} {op} {b})"),
            Self::Bite(piece) => write!(f, "(roll({piece}.bite) + 0)"),
            Self::Strike(piece) => write!(f, "strike({piece})"),
            Self::Same(a, b) => write!(f, "(2 * int({a} == {b}))"),
            Self::IsNamed(piece, row) => write!(f, "(2 * int({piece} == {:?}))", ROWS[*row]),
            Self::Summary("len", group, _) => write!(f, "len({group})"),
            Self::Summary(function, group, field) => write!(f, "{function}({group}.{})", FIELDS[*field]),
            Self::Count(group, field, test, against) => {
                write!(f, "count({group}.{} {test} {against})", FIELDS[*field])
            }
            Self::Draw => f.write_str("draw(bag)"),
            Self::Hand(function, count) => write!(f, "{function}(draw(bag, min(mod({count}, 4), len(bag))))"),
            Self::InBag(test, against) => write!(f, "count(bag {test} {against})"),
            Self::InShop(field) => write!(f, "sum(shop.{})", FIELDS[*field]),
        }
    }
}

impl Display for Piece {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Held(held) => f.write_str(PIECES[*held]),
            Self::Red(place) => write!(f, "red[mod({place}, 3)]"),
            Self::RedNamed(row) => write!(f, "red[{:?}]", ROWS[*row]),
            Self::Chosen(how @ ("first" | "random"), group, _) => write!(f, "{how}({group})"),
            Self::Chosen(how, group, field) => write!(f, "{how}({group}.{})", FIELDS[*field]),
            Self::If(test, yes, no) => write!(f, "(if {test} > 1 {{ {yes} }} else {{ {no} }})"),
            Self::Foe => f.write_str("foe"),
            Self::Row(row) => write!(f, "units[{:?}]", ROWS[*row]),
            Self::With(piece, field, value) => {
                write!(f, "({piece} with {{ {}: {value} + 0 }})", FIELDS[*field])
            }
            Self::Drawn => f.write_str("draw(shop)"),
        }
    }
}

impl Display for Group {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Held(held) => f.write_str(GROUPS[*held]),
            Self::Pair => f.write_str("[x, y]"),
            Self::Keep(group, field, test, against) => {
                write!(f, "keep({group}.{} {test} {against})", FIELDS[*field])
            }
            Self::Without(group, piece) => write!(f, "keep({} != {})", GROUPS[*group], PIECES[*piece]),
            Self::Order(group, field, is_rolled) => {
                write!(f, "order({group}.{}{})", FIELDS[*field], if *is_rolled { " + d2" } else { "" })
            }
            Self::Join(a, b) => write!(f, "join({a}, {b})"),
            Self::Padded(group, piece) => write!(f, "join({group}, {})", PIECES[*piece]),
            Self::Table => f.write_str("units"),
            Self::Copies(count, piece) => write!(f, "[mod({count}, 3) of {}]", PIECES[*piece]),
            Self::With(group, field) => {
                write!(
                    f,
                    "({0} with {{ {1}: {0}.{2} + d2 }})",
                    GROUPS[*group],
                    FIELDS[*field],
                    FIELDS[1 - field]
                )
            }
            Self::Drawn(count) => write!(f, "draw(shop, min(mod({count}, 3), len(shop)))"),
        }
    }
}

fn written(block: &[Statement], in_loop: bool) -> String {
    let line = |statement: &Statement| match statement {
        Statement::Assign(value) => format!("a = {value} + 0"),
        Statement::Hold(held, piece) => format!("{} = {piece}", PIECES[*held]),
        Statement::HoldGroup(group) => format!("g = {group}"),
        Statement::Change(piece @ Piece::If(..), field, how, value) => {
            format!("v = {value} + 0\nlet target = {piece}\ntarget.{} {how} v", FIELDS[*field])
        }
        Statement::Change(piece, field, how, value) => {
            format!("v = {value} + 0\n{piece}.{} {how} v", FIELDS[*field])
        }
        Statement::PutNumber(value) => format!("put(bag, mod({value}, 4))"),
        Statement::PutPiece(held) => {
            format!("put(shop, {0} with {{ hp: mod({0}.hp, 3), might: 1 }})", PIECES[*held])
        }
        Statement::Reshuffle(deck) => format!("reshuffle({deck})"),
        Statement::If(test, yes, no) => {
            format!("if {test} > 1 {{\n{}}} else {{\n{}}}", written(yes, in_loop), written(no, in_loop))
        }
        Statement::For(group, field, body) => {
            format!(
                "for member in {group} {{\nmember.{} += a\ny = member\n{}}}",
                FIELDS[*field],
                written(body, true)
            )
        }
        Statement::While(test, body) => {
            format!("while fuel > 0 and {test} > 0 {{\nfuel -= 1\n{}}}", written(body, true))
        }
        Statement::Jump(jump) => (if in_loop { jump } else { "return" }).to_owned(),
        Statement::Measure(measure, value) => format!("measure m{measure} = {value}"),
    };
    block.iter().map(|statement| line(statement) + "\n").collect()
}

impl Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "input k = {}\ninput foe = {:?} in units\n{DECLARATIONS}\ncontest game {{\n\
             let a = d3 - 1; let v = 0; let fuel = 2; let red = units; let blue = [mod({}, 3) of foe]\n\
             let g = keep(red.hp < 3); let x = red[a]; let y = foe\nmeasure first = a\n{}\
             let digest = a\nfor each in join(red, blue, g, x, y) {{ digest = mod(7 * digest + each.{}, 1009) }}\n\
             measure digest = digest\nmeasure left = len(bag) + 10 * len(shop)\n}}",
            self.input,
            ROWS[self.foe],
            self.foes,
            written(&self.body, false),
            FIELDS[self.last_field],
        )
    }
}

/// A failing case is shown as its rules.
impl fmt::Debug for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}\n")
    }
}
