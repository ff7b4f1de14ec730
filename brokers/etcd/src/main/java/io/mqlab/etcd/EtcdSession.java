package io.mqlab.etcd;

import io.mqlab.api.CannotRunException;
import io.mqlab.api.broker.Advice;
import io.mqlab.api.broker.Leaders;
import io.mqlab.api.broker.OperationSession;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Scope;
import io.mqlab.api.workload.Client;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One run's keys, which all start with its name. */
record EtcdSession(Scenario scenario, List<EtcdMember> members, String runName, Leaders leaders)
    implements OperationSession {
  private static final Duration CLEAN_TIME = Duration.ofSeconds(5);

  EtcdSession(Scenario scenario, List<EtcdMember> members, String runName) {
    this(scenario, members, runName, new NodeLeaders(members));
  }

  /** A worker keeps to one member, or it would flee from the very one that is cut off. */
  @Override
  public Client open(int worker) {
    return new EtcdClient(
        members.get(worker % members.size()), new EtcdSettings(scenario), runName);
  }

  @Override
  public Optional<Advice.Cause> explain(String rule) {
    if (new EtcdSettings(scenario).serializable() && rule.equals("linearizable-register")) {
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
    EtcdSettings settings = new EtcdSettings(scenario);
    Map<String, String> shown = Scope.CLIENT.qualify(settings.client());
    if (scenario.startsCluster()) {
      shown.putAll(Scope.BROKER.qualify(settings.flags()));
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
