//! What a whole log showed about one shot. A bug report carries it, since that shot alone might read as another fault.

use glam::DVec3;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::retrial::{PoseFault, Retrial};

#[derive(Serialize, Deserialize)]
struct CarriedFinding {
    /// Each name with its error in meters, the main one first.
    faults: Vec<(String, f64)>,
    assumed: bool,
    offset_ms: Option<f64>,
    lag_ms: f64,
    observed_cap_ms: Option<f64>,
    /// Along Hitlab's axes.
    position_m: Option<DVec3>,
}

pub fn of(retrial: &Retrial) -> Value {
    let Retrial { offset_ms, lag_ms, observed_cap_ms, position_m, fault_is_assumed: assumed, .. } = *retrial;
    let faults = retrial.faults().map(|(fault, error_m)| (fault.name().to_owned(), error_m)).collect();
    serde_json::json!(CarriedFinding { faults, assumed, offset_ms, lag_ms, observed_cap_ms, position_m })
}

/// It only names the difference that the poses show. It can neither make one up nor hide one.
pub fn restore(finding: &Value, retrial: &mut Retrial) -> Option<()> {
    let found = CarriedFinding::deserialize(finding).ok().filter(|_| retrial.fault.and(retrial.error_m).is_some())?;
    let named = |(name, error_m): &(String, f64)| {
        Some((PoseFault::ALL.into_iter().find(|fault| fault.name() == name)?, *error_m))
    };
    let faults: Vec<(PoseFault, f64)> = found.faults.iter().map(named).collect::<Option<_>>()?;
    let (&(fault, fault_m), lesser) = faults.split_first()?;
    (retrial.fault, retrial.fault_m, retrial.lesser) = (Some(fault), fault_m, lesser.to_vec());
    (retrial.offset_ms, retrial.lag_ms, retrial.fault_is_assumed) = (found.offset_ms, found.lag_ms, found.assumed);
    (retrial.observed_cap_ms, retrial.position_m) = (found.observed_cap_ms, found.position_m);
    Some(())
}
