//! What the tables mean: answers, findings and effects.
