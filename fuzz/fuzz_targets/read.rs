//! Any text is read or refused, and what is read prints as text that can be read again.

#![no_main]

use sigweave::Design;

libfuzzer_sys::fuzz_target!(|text: &str| {
    match Design::parse("fuzz.mlir", text) {
        Ok(design) => {
            let printed = design.to_mlir();
            if let Err(error) = Design::parse("printed.mlir", &printed) {
                panic!("{error}\n{printed}");
            }
        }
        Err(error) => drop(error.render(false)),
    }
});
