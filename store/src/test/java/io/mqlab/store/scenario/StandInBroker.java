package io.mqlab.store.scenario;

import io.mqlab.ability.settings.DriverImport;
import io.mqlab.api.broker.Broker;
import io.mqlab.api.deploy.Artifacts;
import io.mqlab.api.deploy.Deployment;
import io.mqlab.api.deploy.Host;
import io.mqlab.api.deploy.Installation;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.workload.Workload;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Tells the resolver what a plug-in would. It has no rules of its own, and starts nothing. */
public record StandInBroker(String name, List<String> serviceNames, List<Workload> workloads)
    implements Broker, DriverImport {
  public static final StandInBroker MQ = new StandInBroker("mq", List.of(), List.of());
  private static final List<StandInBroker> ALL =
      List.of(
          MQ,
          new StandInBroker("mq-with-service", List.of("registry"), List.of()),
          new StandInBroker("kv", List.of(), List.of(Workload.REGISTER, Workload.SET)));

  /** Each is known by its name, which is also the scheme of its URLs. */
  public static ResolvedScenario resolve(ScenarioDraft draft, Map<String, String> environment) {
    return Resolver.resolve(
        draft,
        environment,
        (target, jar) -> {
          String name = target.toString().replaceFirst("://.*", "");
          return ALL.stream().filter(it -> it.name.equals(name)).findFirst().orElseThrow();
        });
  }

  @Override
  public void validate(Scenario scenario) {}

  @Override
  public Installation install(Scenario scenario, Artifacts artifacts) {
    throw new UnsupportedOperationException();
  }

  @Override
  public Deployment deploy(Scenario scenario, Installation installation, List<Host> hosts) {
    throw new UnsupportedOperationException();
  }

  @Override
  public String driverClass() {
    return "example.Driver";
  }

  @Override
  public Set<String> keys() {
    return Set.of();
  }

  @Override
  public Imported read(DriverFile file, Context context) {
    return new Imported(
        Optional.of(new Entry(name + "://a.invalid", "the driver")),
        Optional.of(new Entry("3", "the driver")),
        List.of(),
        List.of());
  }
}
