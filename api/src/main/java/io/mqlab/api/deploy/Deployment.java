package io.mqlab.api.deploy;

import io.mqlab.api.BadInputException;
import io.mqlab.api.Deadline;
import io.mqlab.api.broker.Session;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Step;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A cluster laid out on hosts. mqlab runs the processes. */
public interface Deployment {
  /** One plan for each host. It is called once. */
  List<NodePlan> nodes();

  /** The plan that runs the same node, on its present data, from another release. */
  default NodePlan upgraded(NodePlan node, Installation release) {
    throw new BadInputException("this plug-in cannot move a node to another release.");
  }

  /**
   * Commits a cluster whose nodes all run this release to it, so that there is no way back.
   *
   * @return what was changed, as a clause in the past tense; empty if there was nothing to change
   * @throws io.mqlab.api.CannotRunException if that could not be done
   */
  default Optional<String> finalizeUpgrade(Installation release, Deadline deadline) {
    return Optional.empty();
  }

  /** For the faults that damage a disk; empty if the plug-in does not allow them. */
  default Optional<NodeData> data(String node) {
    return Optional.empty();
  }

  /** The node that now has one of {@link io.mqlab.api.broker.Broker#roles}, if any is seen to. */
  default Optional<String> holder(Step.Role role) {
    return Optional.empty();
  }

  /** Whether every node is serving. It answers within a few seconds. */
  boolean ready();

  /** Makes the run's topics on the started cluster. */
  Session connect(String runName);

  /**
   * As {@link #connect}, for one of many runs that differ from the deployed scenario in all but the
   * cluster. Closing the session removes its topics.
   */
  default Session connectAgain(Scenario scenario, String runName) {
    throw new BadInputException("this plug-in cannot share a cluster between runs.");
  }

  /** For a broker with {@link OutsideClients}, in place of {@link #connect}. */
  default OpenCluster open() {
    throw new BadInputException("this plug-in does not say how other clients reach its cluster.");
  }

  /** Facts for the report, such as the server's JVM flags. */
  Map<String, String> environment();
}
