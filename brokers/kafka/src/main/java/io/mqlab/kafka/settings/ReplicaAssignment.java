package io.mqlab.kafka.settings;

import static io.mqlab.api.BadInputException.refuseIf;

import io.mqlab.api.BadInputException;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Topics;
import io.mqlab.kafka.model.ReplicationModel;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The topic setting that is mqlab's own: which brokers hold each partition, the leader first. */
public final class ReplicaAssignment {
  public static final String KEY = ReplicationModel.ASSIGNMENT;

  private ReplicaAssignment() {}

  public static List<Integer> parse(String text) {
    List<String> ids = Stream.of(text.split("[,:]", -1)).map(String::strip).toList();
    if (!ids.stream().allMatch(id -> id.matches("\\d{1,9}"))
        || Set.copyOf(ids).size() < ids.size()) {
      throw new BadInputException(KEY + " is a list of different broker ids, such as 1,2,3.");
    }
    return ids.stream().map(Integer::valueOf).toList();
  }

  /** Of the user's cluster, only the controller knows which ids there are. */
  static void check(String text, Scenario scenario) {
    List<Integer> ids = parse(text);
    int nodes = scenario.cluster().nodes();
    refuseIf(
        scenario.startsCluster() && ids.stream().anyMatch(id -> id < 1 || id > nodes),
        KEY + ": the brokers' ids are from 1 to " + nodes + ".");
    refuseIf(
        scenario.topics() instanceof Topics.Created wanted
            && wanted.replicas().orElse(ids.size()) != ids.size(),
        KEY + " must name one broker for each of --replicas.");
  }
}
