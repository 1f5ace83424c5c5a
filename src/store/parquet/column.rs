//! One column of one row group, ready to be written.

use polars_arrow::array::{Array, BooleanArray, DictionaryArray, PrimitiveArray, Utf8ViewArray};
use polars_arrow::datatypes::{ArrowDataType, Field};
use polars_parquet::write::Encoding;

use crate::value::{Kind, Value};

pub struct Column {
    pub(super) field: Field,
    pub(super) array: Box<dyn Array>,
    pub(super) encoding: Encoding,
}

impl Column {
    fn new(name: &str, kind: ArrowDataType, array: impl Array, encoding: Encoding) -> Self {
        Self { field: Field::new(name.into(), kind, true), array: Box::new(array), encoding }
    }

    pub fn wholes(name: &str, values: impl IntoIterator<Item = Option<i64>>) -> Self {
        Self::new(name, ArrowDataType::Int64, PrimitiveArray::from_iter(values), Encoding::RleDictionary)
    }

    pub fn decimals(name: &str, values: impl IntoIterator<Item = Option<f64>>) -> Self {
        Self::new(name, ArrowDataType::Float64, PrimitiveArray::from_iter(values), Encoding::Plain)
    }

    /// Each row is a position in `texts`. Naming them so saves hashing a string for every row.
    pub fn choices(
        name: &str,
        texts: &[impl AsRef<str>],
        rows: impl IntoIterator<Item = Option<u32>>,
    ) -> Self {
        // A dictionary cannot be empty, even if every row is null.
        let texts = texts.iter().map(AsRef::as_ref).chain(texts.is_empty().then_some(""));
        let texts = Utf8ViewArray::from_slice_values(texts.collect::<Vec<_>>());
        let array = DictionaryArray::try_from_keys(PrimitiveArray::from_iter(rows), texts.boxed(), false);
        Self::new(
            name,
            ArrowDataType::Utf8View,
            array.expect("each row names a text"),
            Encoding::RleDictionary,
        )
    }

    /// A parameter's values, all of one kind. Distances are in miles, and lists are text.
    pub fn values(name: &str, kind: Kind, values: impl Iterator<Item = Option<Value>>) -> Self {
        match kind {
            Kind::Whole => Self::wholes(name, values.map(|value| Some(value?.number()? as i64))),
            Kind::Decimal | Kind::Distance => Self::decimals(name, values.map(|value| value?.number())),
            Kind::Truth => {
                let truths = BooleanArray::from_iter(values.map(|value| Some(value? == Value::Truth(true))));
                Self::new(name, ArrowDataType::Boolean, truths, Encoding::Plain)
            }
            Kind::Label | Kind::List => {
                let mut texts = indexmap::IndexSet::<String, rustc_hash::FxBuildHasher>::default();
                let rows: Vec<_> =
                    values.map(|value| Some(texts.insert_full(value?.to_string()).0 as u32)).collect();
                Self::choices(name, &Vec::from_iter(texts), rows)
            }
        }
    }
}
