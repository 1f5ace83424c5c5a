//! Finding the name that a designer meant.

/// The known name that `typed` is most likely a slip for, if any is near enough.
pub fn nearest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // Comparing is quadratic in length, and nobody mistypes a name this long.
    const LONGEST: usize = 100;
    if typed.len() > LONGEST {
        return None;
    }
    let typed = typed.to_lowercase();
    let likeness = |name: &str| {
        let name = name.to_lowercase();
        let spelling = strsim::normalized_damerau_levenshtein(&typed, &name);
        let is_part = typed.len().min(name.len()) >= 3 && (name.contains(&typed) || typed.contains(&name));
        if is_part { spelling.max(0.6 + spelling / 10.0) } else { spelling }
    };
    known
        .into_iter()
        .filter(|name| name.len() <= LONGEST)
        .map(|name| (likeness(name), name))
        .filter(|&(likeness, _)| likeness >= 0.5)
        .reduce(|best, next| if next.0 > best.0 { next } else { best })
        .map(|(_, name)| name)
}

/// A remedy for an unknown name: the nearest right one, or else the choices.
pub fn suggest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    const SHOWN: usize = 16;
    let known: indexmap::IndexSet<&str> = known.into_iter().collect();
    if let Some(name) = nearest(typed, known.iter().copied()) {
        return format!("did you mean `{name}`?");
    }
    let shown: Vec<String> = known.iter().take(SHOWN).map(|name| format!("`{name}`")).collect();
    match known.len() {
        0 => "there are none to choose from".to_owned(),
        count if count > SHOWN => format!("choose from {} and {} more", shown.join(", "), count - SHOWN),
        _ => format!("choose from {}", shown.join(", ")),
    }
}
