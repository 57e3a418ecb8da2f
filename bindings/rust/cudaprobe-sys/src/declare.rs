//! Every declaration goes through one of these macros, which also makes its test against the
//! header.

/// Sets of `int32_t` constants, each with its typedef.
macro_rules! constants {
    ($($set:ident { $($name:ident = $value:expr,)* })*) => {$(
        pub type $set = i32;
        $(pub const $name: $set = $value;)*

        #[test]
        fn $set() {
            crate::layout::check_type(stringify!($set), "i32");
            crate::layout::check_values(&[$((stringify!($name), $name.into())),*]);
        }
    )*};
}

/// A constant that belongs to no set.
macro_rules! constant {
    ($name:ident = $value:expr) => {
        constant!($name: i32 = $value);
    };
    ($name:ident: $type:ty = $value:expr) => {
        pub const $name: $type = $value;

        #[cfg(test)]
        #[allow(non_snake_case)]
        mod $name {
            #[test]
            fn value() {
                crate::layout::check_values(&[(stringify!($name), super::$name.into())]);
            }
        }
    };
}

/// Opaque types, which exist only behind pointers.
macro_rules! handles {
    ($($name:ident),* $(,)?) => {$(
        #[repr(C)]
        #[derive(Debug)]
        pub struct $name {
            _opaque: [u8; 0],
            _not_send_sync_or_unpin: std::marker::PhantomData<(*mut u8, std::marker::PhantomPinned)>,
        }
    )*};
}

/// Structs, each after its kind. An `options` or `result` struct may grow, and a `fixed` one never
/// does. `Default` is all zeroes, except for the `size` of an `options` struct.
macro_rules! structs {
    ($($kind:ident $name:ident $fields:tt)*) => {$(structure!($kind $name $fields);)*};
}

macro_rules! structure {
    (fixed $name:ident $fields:tt) => { structure!([] $name $fields); };
    (result $name:ident $fields:tt) => { structure!([#[non_exhaustive]] $name $fields); };
    (options $name:ident $fields:tt) => { structure!([#[non_exhaustive]] $name $fields size); };
    ([$(#[$attribute:meta])*] $name:ident { $($field:ident: $type:ty,)* } $($size:ident)?) => {
        #[repr(C)]
        #[derive(Clone, Copy, Debug)]
        $(#[$attribute])*
        pub struct $name {
            $(pub $field: $type,)*
        }

        impl Default for $name {
            fn default() -> Self {
                // SAFETY: the fields are numbers, raw pointers and optional function pointers.
                let zeroes = unsafe { std::mem::zeroed() };
                Self { $($size: size_of::<Self>() as u32,)? ..zeroes }
            }
        }

        #[test]
        fn $name() {
            use std::mem::offset_of;
            let fields = [$((stringify!($field), stringify!($type), offset_of!($name, $field))),*];
            let (size, alignment) = (size_of::<$name>(), align_of::<$name>());
            crate::layout::check_struct(stringify!($name), size, alignment, &fields);
            $(assert_eq!($name::default().$size as usize, size);)?
        }
    };
}

/// Functions, and their stand-ins for the targets without the library.
macro_rules! functions {
    ($(fn $name:ident($($argument:ident: $type:ty),* $(,)?) $(-> $result:ty)?;)*) => {$(
        #[cfg(cudaprobe_linked)]
        extern "C" {
            pub fn $name($($argument: $type),*) $(-> $result)?;
        }

        #[cfg(not(cudaprobe_linked))]
        #[allow(unused_variables, clippy::missing_safety_doc, clippy::too_many_arguments)]
        pub unsafe extern "C" fn $name($($argument: $type),*) $(-> $result)? {
            $(<$result as crate::stand_in::Answer>::of_type(stringify!($result)))?
        }

        #[cfg(test)]
        mod $name {
            #[test]
            fn signature() {
                let function = concat!("&", stringify!($name));
                let arguments = [$(stringify!($type)),*];
                crate::layout::check_function(function, &arguments, stringify!($($result)?));
                // Taking its address makes the linker look for it.
                std::hint::black_box(super::$name as *const ());
            }
        }
    )*};
}
