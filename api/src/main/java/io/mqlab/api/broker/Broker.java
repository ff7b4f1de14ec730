package io.mqlab.api.broker;

import io.mqlab.api.BadInputException;
import io.mqlab.api.deploy.Artifacts;
import io.mqlab.api.deploy.Deployment;
import io.mqlab.api.deploy.Host;
import io.mqlab.api.deploy.Installation;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Step;
import io.mqlab.api.scenario.Target;
import io.mqlab.api.workload.Workload;
import java.net.URL;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** One system under test, found through {@link java.util.ServiceLoader}. */
public interface Broker extends Abilities {
  /** The target that makes mqlab start this broker. */
  String name();

  /** The URL schemes of running clusters. */
  default List<String> schemes() {
    return List.of();
  }

  /** The release to start when none is named; empty for whichever this machine has or offers. */
  default Optional<String> defaultVersion() {
    return Optional.empty();
  }

  /** Its workloads other than the queue. For these, its sessions are {@link OperationSession}s. */
  default List<Workload> workloads() {
    return List.of();
  }

  /** Whether its sessions are {@link MessageSession}s. The queue is then its first workload. */
  default boolean hasQueues() {
    return workloads().isEmpty();
  }

  /** For one of its {@link #workloads}: defaults in place of mqlab's, such as "nodes" to "1". */
  default Map<String, String> defaults(String workload) {
    return Map.of();
  }

  /** Whether a group's consumers compete for a partition's messages, so that one is enough. */
  default boolean consumersSharePartitions() {
    return false;
  }

  /** Further hosts that a started cluster needs, such as a name server's. Faults leave them be. */
  default List<String> serviceNames() {
    return List.of();
  }

  /** The roles beyond a replica's that a started cluster's nodes have, for faults to aim at. */
  default Set<Step.Role> roles(Scenario scenario) {
    return Set.of();
  }

  /** How long a fault goes on after the failover, so that both sides take writes. */
  default Duration afterFailover() {
    return Duration.ofSeconds(2);
  }

  /**
   * Why its traffic cannot go through mqlab's relay, to follow "because". Empty promises that peers
   * and clients use only {@link Host#advertised} addresses.
   */
  default Optional<String> relayObstacle(Scenario scenario) {
    return Optional.of("its plug-in gives out the addresses that its nodes bind");
  }

  /**
   * Whether a setting may be given to one node. True promises that each node's configuration comes
   * from {@link Scenario#onNode}.
   */
  default boolean takesNodeSettings() {
    return false;
  }

  /** Refuses settings that are misspelt, out of range or unsafe for mqlab to honour. */
  void validate(Scenario scenario);

  /** Finds or fetches the server, and checks the broker's settings against it. */
  Installation install(Scenario scenario, Artifacts artifacts);

  /** Lays out a cluster on one host for each of the scenario's nodes, and then each service. */
  Deployment deploy(Scenario scenario, Installation installation, List<Host> hosts);

  /**
   * Reaches the user's cluster, within 10 s, and makes the run's topics.
   *
   * @param runName what the name of everything that the session creates must start with
   */
  default Session connect(Scenario scenario, Target.Running target, String runName) {
    throw new BadInputException("the plug-in " + name() + " tests only what it starts.");
  }

  /** What {@code tune} may change, the most promising first. */
  default List<Knob> knobs(Scenario scenario) {
    return List.of();
  }

  /** Scenario files, each with a {@code catalog} part: known ways to lose messages, and fixes. */
  default List<URL> catalog() {
    return List.of();
  }
}
