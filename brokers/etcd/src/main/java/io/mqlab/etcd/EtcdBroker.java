package io.mqlab.etcd;

import static io.mqlab.api.BadInputException.refuseIf;

import io.mqlab.api.Address;
import io.mqlab.api.CannotRunException;
import io.mqlab.api.broker.Broker;
import io.mqlab.api.broker.Session;
import io.mqlab.api.deploy.Artifacts;
import io.mqlab.api.deploy.Deployment;
import io.mqlab.api.deploy.Host;
import io.mqlab.api.deploy.Installation;
import io.mqlab.api.deploy.OutsideClients;
import io.mqlab.api.scenario.FaultKind;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Target;
import io.mqlab.api.workload.Workload;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** etcd 3.4 or later, through its JSON gateway. */
public final class EtcdBroker implements Broker, OutsideClients {
  static final int CLIENT_PORT = 2379;

  @Override
  public String name() {
    return "etcd";
  }

  @Override
  public List<String> schemes() {
    return List.of("etcd");
  }

  @Override
  public List<Workload> workloads() {
    return List.of(Workload.REGISTER, Workload.SET);
  }

  @Override
  public Optional<String> relayObstacle(Scenario scenario) {
    return Optional.empty();
  }

  @Override
  public int usualPort() {
    return CLIENT_PORT;
  }

  @Override
  public boolean takesNodeSettings() {
    return true;
  }

  @Override
  public void validate(Scenario scenario) {
    if (scenario.target() instanceof Target.Running url) {
      members(url);
    }
    refuseIf(
        scenario.cluster().version() != null
            || scenario.faults().upgrade().filter(it -> it.version() != null).isPresent(),
        "mqlab cannot fetch a chosen version of etcd. Unpack that release, and give its folder.");
    refuseIf(
        scenario.faults().needs(FaultKind.Need.MEMBERSHIP),
        "mqlab does not change etcd's membership.");
    scenario.settings().check(EtcdSettings::check);
  }

  @Override
  public Installation install(Scenario scenario, Artifacts artifacts) {
    return artifacts.executable("etcd", "etcd-server", scenario.cluster().home());
  }

  @Override
  public Deployment deploy(Scenario scenario, Installation installation, List<Host> hosts) {
    return new EtcdDeployment(scenario, installation, hosts);
  }

  @Override
  public Session connect(Scenario scenario, Target.Running target, String runName) {
    List<EtcdMember> members = members(target);
    for (EtcdMember member : members) {
      try {
        member.call("kv/range", Map.of("key", EtcdMember.encode(runName)), Duration.ofSeconds(3));
      } catch (IOException e) {
        throw new CannotRunException(
            "cannot use etcd at " + member.name() + ": " + EtcdMember.describe(e) + ".", e);
      }
    }
    return new EtcdSession(scenario, members, runName);
  }

  private static List<EtcdMember> members(Target.Running url) {
    String form = "etcd://HOST:PORT[,HOST:PORT], with no user or password";
    refuseIf(url.credentials() != null, "the URL is not of the form " + form + ".");
    return Address.inUrl(url.location(), CLIENT_PORT, form).stream()
        .distinct()
        .map(address -> new EtcdMember(address.toString(), address))
        .toList();
  }
}
