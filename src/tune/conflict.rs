//! Which expectations stand in each other's way.

/// Groups of expectations that cannot all be met, though each group less any one member can. No
/// expectation is in two groups, and those in none can be met together.
///
/// It is known that the `count` expectations cannot all be met, and that each set in `met` can.
pub fn conflicts(
    count: usize,
    mut met: Vec<Vec<usize>>,
    mut search: impl FnMut(&[usize]) -> bool,
) -> Vec<Vec<usize>> {
    let mut unmet = vec![(0..count).collect::<Vec<_>>()];
    let mut can_meet = |wanted: &[usize]| {
        let is_within = |part: &[usize], whole: &[usize]| part.iter().all(|one| whole.contains(one));
        if wanted.is_empty() || met.iter().any(|set| is_within(wanted, set)) {
            return true;
        }
        let can = !unmet.iter().any(|set| is_within(set, wanted)) && search(wanted);
        (if can { &mut met } else { &mut unmet }).push(wanted.to_vec());
        can
    };
    let (mut rest, impossible): (Vec<usize>, Vec<usize>) = (0..count).partition(|&one| can_meet(&[one]));
    let mut conflicts: Vec<Vec<usize>> = impossible.into_iter().map(|one| vec![one]).collect();
    while !can_meet(&rest) {
        let mut group = rest.clone();
        for one in rest.iter().rev() {
            let without: Vec<usize> = group.iter().copied().filter(|other| other != one).collect();
            if !can_meet(&without) {
                group = without;
            }
        }
        rest.retain(|one| !group.contains(one));
        conflicts.push(group);
    }
    conflicts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_group_is_as_small_as_it_can_be() {
        let clashes: [&[usize]; 3] = [&[4], &[0, 2], &[1, 5, 6]];
        let can_meet = |set: &[usize]| !clashes.iter().any(|clash| clash.iter().all(|one| set.contains(one)));
        assert_eq!(conflicts(8, vec![vec![3, 7]], can_meet), clashes);
    }
}
