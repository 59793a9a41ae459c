//! One walk over every number of a value, which hashes, compares and checks it. A new field needs no code here.

use crate::random::scramble;
use serde::Serialize;
use serde::ser::{self, Impossible};
use std::fmt::Error;

/// No length, speed or coordinate in a playable world comes near this.
const LARGEST_FLOAT: f32 = 1e7;

pub(super) fn hash(value: &impl Serialize) -> u64 {
    let mut hash = 0_u64;
    walk(value, |mark| {
        let bits = match mark {
            Mark::Whole(number) => number as u64,
            Mark::Float(number) => u64::from((number + 0.0).to_bits()),
            Mark::Variant(index, _) => u64::from(index),
            Mark::Field(_) | Mark::Index(_) | Mark::Leave => return,
        };
        hash = (hash.rotate_left(23) ^ bits).wrapping_mul(0x9E37_79B9_7F4A_7C15).wrapping_add(1);
    });
    scramble(hash)
}

pub(crate) fn is_tame(value: &impl Serialize) -> bool {
    let mut tame = true;
    walk(value, |mark| tame &= !matches!(mark, Mark::Float(number) if number.is_nan() || number.abs() > LARGEST_FLOAT));
    tame
}

/// `None` if it has a type that cannot be walked.
pub(crate) fn holds_nan(value: &impl Serialize) -> Option<bool> {
    let mut found = false;
    value.serialize(&mut Walker(|mark| found |= matches!(mark, Mark::Float(number) if number.is_nan()))).ok()?;
    Some(found)
}

pub(crate) fn first_difference<T: Serialize>(ours: &T, theirs: &T) -> Option<String> {
    let marks = |value: &T| {
        let mut marks = Vec::new();
        // Custom state from outside can hold what cannot be walked. The fields before that still compare.
        let _ = value.serialize(&mut Walker(|mark| marks.push(mark)));
        marks
    };
    let mut path = Vec::new();
    for pair in marks(ours).into_iter().zip(marks(theirs)) {
        match pair {
            (ours, theirs) if ours != theirs => {
                let path: String = path.iter().map(Mark::to_string).collect();
                return Some(format!("{}: {ours} != {theirs}", path.trim_start_matches('.')));
            }
            (step @ (Mark::Field(_) | Mark::Index(_)), _) => path.push(step),
            (Mark::Leave, _) => drop(path.pop()),
            _ => {}
        }
    }
    None
}

#[derive(Clone, Copy, PartialEq)]
enum Mark {
    Field(&'static str),
    Index(usize),
    Leave,
    Whole(i128),
    Float(f32),
    Variant(u32, &'static str),
}

impl std::fmt::Display for Mark {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Field(name) => write!(f, ".{name}"),
            Self::Index(index) => write!(f, "[{index}]"),
            Self::Leave => Ok(()),
            Self::Whole(number) => number.fmt(f),
            Self::Float(number) => number.fmt(f),
            Self::Variant(_, name) => name.fmt(f),
        }
    }
}

fn walk(value: &impl Serialize, visit: impl FnMut(Mark)) {
    value.serialize(&mut Walker(visit)).expect("state holds no text or maps");
}

struct Walker<F>(F);

/// The parts of a struct, tuple or list, with the index of the next one.
struct Parts<'a, F>(&'a mut Walker<F>, usize);

impl<F: FnMut(Mark)> Walker<F> {
    fn mark(&mut self, mark: Mark) -> Result<(), Error> {
        self.0(mark);
        Ok(())
    }

    fn within<T: Serialize + ?Sized>(&mut self, step: Mark, value: &T) -> Result<(), Error> {
        self.mark(step)?;
        value.serialize(&mut *self)?;
        self.mark(Mark::Leave)
    }

    fn list(&mut self, length: usize) -> Result<Parts<'_, F>, Error> {
        self.within(Mark::Field("length"), &(length as u64)).map(|()| Parts(self, 0))
    }

    fn variant(&mut self, index: u32, name: Name) -> Result<Parts<'_, F>, Error> {
        self.mark(Mark::Variant(index, name)).map(|()| Parts(self, 0))
    }
}

type Name = &'static str;

macro_rules! methods {
    ($output:ty: $($method:ident($($argument:tt: $of:ty),*) |$walker:ident| $body:expr;)*) => {$(
        fn $method(self, $($argument: $of),*) -> Result<$output, Error> {
            let $walker = self;
            $body
        }
    )*};
}

impl<'a, F: FnMut(Mark)> ser::Serializer for &'a mut Walker<F> {
    type Ok = ();
    type Error = Error;
    type SerializeSeq = Parts<'a, F>;
    type SerializeTuple = Parts<'a, F>;
    type SerializeTupleStruct = Parts<'a, F>;
    type SerializeTupleVariant = Parts<'a, F>;
    type SerializeStruct = Parts<'a, F>;
    type SerializeStructVariant = Parts<'a, F>;
    type SerializeMap = Impossible<(), Error>;

    methods! { ():
        serialize_bool(value: bool) |w| w.mark(Mark::Whole(value.into()));
        serialize_i8(value: i8) |w| w.mark(Mark::Whole(value.into()));
        serialize_i16(value: i16) |w| w.mark(Mark::Whole(value.into()));
        serialize_i32(value: i32) |w| w.mark(Mark::Whole(value.into()));
        serialize_i64(value: i64) |w| w.mark(Mark::Whole(value.into()));
        serialize_u8(value: u8) |w| w.mark(Mark::Whole(value.into()));
        serialize_u16(value: u16) |w| w.mark(Mark::Whole(value.into()));
        serialize_u32(value: u32) |w| w.mark(Mark::Whole(value.into()));
        serialize_u64(value: u64) |w| w.mark(Mark::Whole(value.into()));
        serialize_f32(value: f32) |w| w.mark(Mark::Float(value));
        serialize_f64(_: f64) |_w| Err(Error);
        serialize_char(_: char) |_w| Err(Error);
        serialize_str(_: &str) |_w| Err(Error);
        serialize_bytes(_: &[u8]) |_w| Err(Error);
        serialize_none() |w| w.mark(Mark::Variant(0, "None"));
        serialize_unit() |_w| Ok(());
        serialize_unit_struct(_: Name) |_w| Ok(());
        serialize_unit_variant(_: Name, index: u32, name: Name) |w| w.mark(Mark::Variant(index, name));
    }

    methods! { Parts<'a, F>:
        serialize_seq(length: Option<usize>) |w| w.list(length.unwrap_or(0));
        serialize_tuple(_: usize) |w| Ok(Parts(w, 0));
        serialize_tuple_struct(_: Name, _: usize) |w| Ok(Parts(w, 0));
        serialize_struct(_: Name, _: usize) |w| Ok(Parts(w, 0));
        serialize_tuple_variant(_: Name, index: u32, name: Name, _: usize) |w| w.variant(index, name);
        serialize_struct_variant(_: Name, index: u32, name: Name, _: usize) |w| w.variant(index, name);
    }

    methods! { Self::SerializeMap:
        serialize_map(_: Option<usize>) |_w| Err(Error);
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<(), Error> {
        self.serialize_newtype_variant("Option", 1, "Some", value)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: Name, value: &T) -> Result<(), Error> {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: Name,
        index: u32,
        name: Name,
        value: &T,
    ) -> Result<(), Error> {
        self.mark(Mark::Variant(index, name))?;
        value.serialize(self)
    }

    fn is_human_readable(&self) -> bool {
        false
    }
}

macro_rules! parts {
    ($($sort:ident::$method:ident($($name:ident)?) |$index:ident| $step:expr;)*) => {$(
        impl<F: FnMut(Mark)> ser::$sort for Parts<'_, F> {
            type Ok = ();
            type Error = Error;

            fn $method<T: Serialize + ?Sized>(&mut self, $($name: Name,)? value: &T) -> Result<(), Error> {
                let $index = self.1;
                self.1 += 1;
                self.0.within($step, value)
            }

            fn end(self) -> Result<(), Error> {
                Ok(())
            }
        }
    )*};
}

parts! {
    SerializeSeq::serialize_element() |index| Mark::Index(index);
    SerializeTuple::serialize_element() |index| Mark::Index(index);
    SerializeTupleStruct::serialize_field() |index| Mark::Index(index);
    SerializeTupleVariant::serialize_field() |index| Mark::Index(index);
    SerializeStruct::serialize_field(name) |_index| Mark::Field(name);
    SerializeStructVariant::serialize_field(name) |_index| Mark::Field(name);
}
