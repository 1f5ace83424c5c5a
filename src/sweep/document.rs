//! A TOML file as a tree in which everything has its place, and tables keep the order written.

use std::sync::Arc;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::error::{Error, Place, Result, Source, suggest};

#[derive(Clone, Debug)]
pub struct Item {
    /// For a string, its content alone.
    pub place: Place,
    pub content: Content,
}

#[derive(Clone, Debug)]
pub enum Content {
    Text,
    Number(f64),
    Truth,
    Date,
    List(Vec<Item>),
    Table(TomlTable),
}

#[derive(Clone, Debug)]
pub struct TomlTable {
    pub place: Place,
    /// Each key and its value.
    pub entries: Vec<(Place, Item)>,
}

pub fn parse(source: &Arc<Source>) -> Result<TomlTable> {
    let text = normalised(&source.text);
    let root = DeTable::parse(&text).map_err(|error| explain(source, &error))?;
    let mut root = table(source, Place::new(source, 0..0), root.get_ref());
    root.entries.iter_mut().for_each(|(_, section)| section.join_dotted_keys());
    Ok(root)
}

/// The text with what TOML refuses, but can mean only one thing, put right: a pasted minus sign, a
/// no-break space, `TRUE`. Every byte keeps its offset, so places still fit the original.
fn normalised(text: &str) -> String {
    let mut normalised = text.to_owned();
    let mut done = 0;
    let mut faults: Vec<_> =
        DeTable::parse_recoverable(text).1.iter().filter_map(toml::de::Error::span).collect();
    faults.sort_by_key(|span| span.start);
    for span in faults {
        let start = text.floor_char_boundary(span.start).max(done);
        // Strings and comments, which start at these marks, are the designer's own.
        let end = text[start..].find(['\n', '"', '\'', '#']).map_or(text.len(), |length| start + length);
        let replacements = [
            ("−", "  -"),
            ("\u{a0}", "  "),
            ("TRUE", "true"),
            ("True", "true"),
            ("FALSE", "false"),
            ("False", "false"),
        ];
        let stretch = replacements
            .iter()
            .fold(text[start..end].to_owned(), |stretch, (from, to)| stretch.replace(from, to));
        normalised.replace_range(start..end, &stretch);
        done = end;
    }
    normalised
}

fn explain(source: &Arc<Source>, error: &toml::de::Error) -> Error {
    let place = Place::new(source, error.span().unwrap_or(0..0));
    let line = source.text.lines().nth(place.line() - 1).unwrap_or_default();
    let value =
        line.split_once('=').map_or("", |(_, value)| value.split('#').next().unwrap_or_default().trim());
    let is_quoted = value.contains(['"', '\'']);
    let key = line.split_once('=').map_or("", |(key, _)| key.trim());
    let is_unquoted_entry = key.starts_with(char::is_alphabetic)
        && key.contains(['.', '['])
        && !key.contains(['"', '\''])
        && !key.chars().all(|sign| sign.is_ascii_alphanumeric() || "._-".contains(sign));
    let has_tight_comma =
        value.as_bytes().windows(3).any(|w| w[0].is_ascii_digit() && w[1] == b',' && w[2].is_ascii_digit());
    if line.contains(['“', '”', '‘', '’', '„']) && !is_quoted || place.text().contains(['“', '”'])
    {
        return Error::at(&place, "curly quotes cannot enclose text")
            .remedy("type straight quotes: \"like this\"");
    }
    let plain = Error::at(&place, format!("this is not valid TOML: {}", error.message()));
    if line.trim_start().starts_with("```") {
        plain.remedy("remove the lines of backticks, which only mark an example on a page")
    } else if is_unquoted_entry {
        plain.remedy(format!("put this name in quotes: \"{key}\""))
    } else if key.contains('.') && error.message().contains("dotted key") {
        plain.remedy("an entry of a table goes by its table, row and field, as in `bestiary.Ogre.hp`")
    } else if is_quoted && value.contains('\\') {
        plain.remedy("a backslash starts an escape; write paths with `/`")
    } else if has_tight_comma && !is_quoted {
        plain.remedy("a number cannot hold a comma: write thousands as 1_000, and decimals as 1.5")
    } else if !is_quoted
        && (value.contains("..") || value.contains([' ', '%']) && !value.starts_with(['[', '{']))
    {
        plain.remedy(format!("ranges, distances, percentages and expressions go in quotes: \"{value}\""))
    } else {
        plain
    }
}

fn table(source: &Arc<Source>, place: Place, table: &DeTable<'_>) -> TomlTable {
    let mut entries: Vec<_> = table.iter().collect();
    entries.sort_by_key(|(key, _)| key.span().start);
    let entries = entries
        .into_iter()
        .map(|(key, value)| (Place::new(source, key.span()).quoting(key.get_ref()), item(source, value)));
    TomlTable { place, entries: entries.collect() }
}

/// `first.rest`, at the line of `rest`: of lines that start alike, only one gives `first` a place.
fn dotted(first: &Place, rest: &Place) -> Place {
    let (source, span) = (rest.source(), rest.span());
    let before = source.text[..span.start].strip_suffix('.').unwrap_or_default();
    let quoted = |quote: &str| format!("{quote}{}{quote}", first.text());
    match ["", "\"", "'"].map(quoted).into_iter().find(|written| before.ends_with(written)) {
        Some(written) => Place::new(source, before.len() - written.len()..span.end),
        None => rest.quoting(&format!("{}.{}", first.text(), rest.text())),
    }
}

fn item(source: &Arc<Source>, value: &Spanned<DeValue<'_>>) -> Item {
    let place = Place::new(source, value.span());
    let content = match value.get_ref() {
        DeValue::String(text) => return Item { place: place.quoting(text.trim()), content: Content::Text },
        DeValue::Integer(number) => Content::Number(
            i128::from_str_radix(number.as_str(), number.radix()).map_or(f64::NAN, |number| number as f64),
        ),
        DeValue::Float(number) => Content::Number(number.as_str().parse().unwrap_or(f64::NAN)),
        DeValue::Boolean(_) => Content::Truth,
        DeValue::Datetime(_) => Content::Date,
        DeValue::Array(items) => Content::List(items.iter().map(|entry| item(source, entry)).collect()),
        DeValue::Table(entries) => Content::Table(table(source, place.clone(), entries)),
    };
    Item { place, content }
}

impl Item {
    /// TOML reads `bestiary.Ogre.hp = 60` as tables within tables. In a section, and in its `where`,
    /// that is one name.
    fn join_dotted_keys(&mut self) {
        match &mut self.content {
            Content::List(items) => items.iter_mut().for_each(Self::join_dotted_keys),
            Content::Table(table) => {
                let lines = table.entries.len();
                for (key, mut item) in std::mem::take(&mut table.entries) {
                    item.join_dotted_keys();
                    match item.content {
                        Content::Table(inner)
                            if !inner.entries.is_empty() && !key.text().eq_ignore_ascii_case("where") =>
                        {
                            let joined = |(rest, item)| (dotted(&key, &rest), item);
                            table.entries.extend(inner.entries.into_iter().map(joined));
                        }
                        _ => table.entries.push((key, item)),
                    }
                }
                if table.entries.len() > lines {
                    table.entries.sort_by_key(|(_, item)| item.place.span().start);
                }
            }
            _ => {}
        }
    }

    pub fn should_be(&self, what: &str) -> Error {
        Error::at(&self.place, format!("this should be {what}"))
    }

    pub fn text(&self) -> Result<&str> {
        matches!(self.content, Content::Text)
            .then(|| self.place.text())
            .ok_or_else(|| self.should_be("text in quotes"))
    }

    pub fn table(&self) -> Result<&TomlTable> {
        match &self.content {
            Content::Table(table) => Ok(table),
            _ => Err(self.should_be("a table of `name = value` lines")),
        }
    }

    /// The tables of `[[name]]`; a lone `[name]` is one.
    pub fn tables(&self) -> Result<Vec<&TomlTable>> {
        match &self.content {
            Content::List(items) => items.iter().map(Self::table).collect(),
            _ => Ok(vec![self.table()?]),
        }
    }

    /// A number, or a percentage in quotes.
    pub fn number(&self) -> Option<f64> {
        let read = |text: &str| text.trim().replace('−', "-").parse::<f64>().ok();
        let number = match self.content {
            Content::Number(number) => number,
            Content::Text => match self.place.text().strip_suffix('%') {
                Some(percent) => {
                    crate::value::on_paper(read(percent).filter(|percent| percent.is_finite())? / 100.0)
                }
                None => read(self.place.text())?,
            },
            _ => return None,
        };
        number.is_finite().then_some(number)
    }

    /// Which of some words this is, in any letter case.
    pub fn choice(&self, what: &str, words: &[&str]) -> Result<usize> {
        let text = self.text()?;
        words.iter().position(|word| word.eq_ignore_ascii_case(text)).ok_or_else(|| {
            Error::at(&self.place, format!("`{text}` is not {what}"))
                .remedy(suggest(text, words.iter().copied()))
        })
    }
}

impl TomlTable {
    /// Refuses any key but these. Their letter case is free.
    pub fn allow_only(&self, what: &str, keys: &[&str]) -> Result<()> {
        for (i, (key, _)) in self.entries.iter().enumerate() {
            let name = key.text();
            if !keys.iter().any(|known| known.eq_ignore_ascii_case(name)) {
                let remedy = suggest(name, keys.iter().copied());
                return Err(Error::at(key, format!("{what} has no key `{name}`")).remedy(remedy));
            }
            if self.entries[..i].iter().any(|(earlier, _)| earlier.text().eq_ignore_ascii_case(name)) {
                return Err(Error::at(key, format!("`{name}` is given twice")));
            }
        }
        Ok(())
    }

    pub fn get(&self, key: &str) -> Option<&Item> {
        self.entries.iter().find(|(own, _)| own.text().eq_ignore_ascii_case(key)).map(|(_, item)| item)
    }

    pub fn require(&self, key: &str, example: &str) -> Result<&Item> {
        let missing = || {
            Error::at(&self.place, format!("`{key}` is missing"))
                .remedy(format!("add a line such as {key} = {example}"))
        };
        self.get(key).ok_or_else(missing)
    }

    /// The entries of the table under `key`, if there is one.
    pub fn section(&self, key: &str) -> Result<&[(Place, Item)]> {
        self.get(key).map_or(Ok(&[]), |item| Ok(&item.table()?.entries))
    }

    /// The tables of `[[key]]`.
    pub fn sections(&self, key: &str) -> Result<Vec<&Self>> {
        self.get(key).map_or(Ok(Vec::new()), Item::tables)
    }
}
