package io.mqlab.etcd;

import io.mqlab.api.CannotRunException;
import io.mqlab.api.broker.Advice;
import io.mqlab.api.broker.Leaders;
import io.mqlab.api.broker.OperationSession;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.workload.Client;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** One run's keys, which all start with its name. */
final class EtcdSession implements OperationSession {
  private static final Duration CLEAN_TIME = Duration.ofSeconds(5);

  private final Scenario scenario;
  private final EtcdSettings settings;
  private final List<EtcdMember> members;
  private final String runName;
  private final Leaders leaders;

  EtcdSession(Scenario scenario, List<EtcdMember> members, String runName) {
    this.scenario = scenario;
    this.settings = new EtcdSettings(scenario);
    this.members = members;
    this.runName = runName;
    this.leaders = new NodeLeaders(members);
  }

  /** A worker keeps to one member, or it would flee from the very one that is cut off. */
  @Override
  public Client open(int worker) {
    return new EtcdClient(members.get(worker % members.size()), settings, runName);
  }

  @Override
  public Optional<Advice.Cause> explain(String rule) {
    if (settings.serializable() && rule.equals("linearizable-register")) {
      return Optional.of(
          new Advice.Cause(
              "With client.serializable=true, a member answers reads from its own copy, even if it"
                  + " is behind or cut off.",
              "Set client.serializable=false."));
    }
    return Optional.empty();
  }

  @Override
  public int brokers() {
    return members.size();
  }

  @Override
  public String client() {
    return "etcd's JSON gateway";
  }

  @Override
  public Map<String, String> settings() {
    Map<String, String> shown = new TreeMap<>();
    settings.client().forEach((key, value) -> shown.put("client." + key, value));
    if (scenario.startsCluster()) {
      settings.flags().forEach((key, value) -> shown.put("broker." + key, value));
    }
    return shown;
  }

  @Override
  public List<?> abilities() {
    return List.of(leaders);
  }

  @Override
  public void close() {
    // A started cluster is thrown away whole.
    if (!scenario.startsCluster() && members.stream().noneMatch(this::removeKeys)) {
      throw new CannotRunException(
          "could not remove the keys under " + runName + "/. Delete them when the cluster allows.");
    }
  }

  private boolean removeKeys(EtcdMember through) {
    try {
      through.call("kv/deleterange", EtcdMember.under(runName), CLEAN_TIME);
      return true;
    } catch (IOException e) {
      return false;
    }
  }
}
