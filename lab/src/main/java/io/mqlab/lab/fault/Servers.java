package io.mqlab.lab.fault;

import io.mqlab.api.Deadline;
import io.mqlab.api.scenario.Step;
import java.util.Optional;
import java.util.Set;

/** What a plug-in knows of the servers that mqlab has started. By default, nothing. */
public interface Servers {
  Servers UNKNOWN = new Servers() {};

  default boolean canBeDamaged() {
    return false;
  }

  /** Those that {@link #holder} can tell. */
  default Set<Step.Role> roles() {
    return Set.of();
  }

  default Optional<String> holder(Step.Role role) {
    return Optional.empty();
  }

  /** The first release, or the one that the run upgrades to. */
  default String release(boolean upgraded) {
    return upgraded ? "the new release" : "the first release";
  }

  /** As {@link io.mqlab.api.deploy.Deployment#finalizeUpgrade}. */
  default Optional<String> finalizeUpgrade(Deadline deadline) {
    return Optional.empty();
  }
}
