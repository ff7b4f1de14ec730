package io.mqlab.api.deploy;

import io.mqlab.api.scenario.ClientRelease;
import io.mqlab.api.scenario.Scenario;

/** The ability of a broker to run its clients from another release, for --client-version. */
@FunctionalInterface
public interface ClientReleases {
  /** Fetches the scenario's, and refuses what that release cannot do. */
  ClientRelease install(Scenario scenario, Artifacts artifacts);
}
