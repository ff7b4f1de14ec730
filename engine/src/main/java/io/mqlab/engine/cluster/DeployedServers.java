package io.mqlab.engine.cluster;

import io.mqlab.api.Deadline;
import io.mqlab.api.deploy.Deployment;
import io.mqlab.api.deploy.Installation;
import io.mqlab.api.scenario.Step;
import io.mqlab.lab.fault.Servers;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** Answers the faults' questions from the plug-in's deployment. */
record DeployedServers(
    Deployment deployment, Releases releases, Set<Step.Role> roles, boolean canBeDamaged)
    implements Servers {
  @Override
  public Optional<String> holder(Step.Role role) {
    return deployment.holder(role);
  }

  @Override
  public String release(boolean upgraded) {
    return installation(upgraded).version();
  }

  @Override
  public Optional<String> finalizeUpgrade(Deadline deadline) {
    return deployment.finalizeUpgrade(installation(true), deadline);
  }

  private Installation installation(boolean upgraded) {
    return upgraded ? Objects.requireNonNull(releases.upgrade()) : releases.first();
  }
}
