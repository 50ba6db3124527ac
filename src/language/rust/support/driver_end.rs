// Appended to a driver. The 2015 edition does not see `std` in a module without this.
use ::std;
use crate::mazegrade_names::*;

pub fn mazegrade_start() -> impl std::process::Termination {
    main()
}
