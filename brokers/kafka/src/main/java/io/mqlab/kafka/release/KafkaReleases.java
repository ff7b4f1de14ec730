package io.mqlab.kafka.release;

import static io.mqlab.api.BadInputException.refuseIf;

import io.mqlab.api.deploy.Artifacts;
import io.mqlab.api.deploy.ClientReleases;
import io.mqlab.api.scenario.ClientRelease;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Scope;
import java.lang.module.ModuleDescriptor.Version;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Fetches kafka-clients, and holds the scenario to what that release can do. */
public final class KafkaReleases implements ClientReleases {
  private static final Version OLDEST = Version.parse("2.8");

  /** Refuses what it can without the jars. */
  public static void check(Scenario scenario, String version) {
    refuseIf(
        !version.matches("\\d{1,3}\\.\\d{1,3}\\.\\d{1,3}"),
        "--client-version: '%s' is not a Kafka release. Give all three numbers, such as 3.9.2."
            .formatted(version));
    refuseIf(
        Version.parse(version).compareTo(OLDEST) < 0,
        "--client-version: mqlab runs Kafka's clients from 2.8 on, and not " + version + ".");
  }

  @Override
  public ClientRelease install(Scenario scenario, Artifacts artifacts) {
    String version = scenario.clientRelease().orElseThrow().version();
    check(scenario, version);
    ClientRelease release =
        new ClientRelease(
            version, artifacts.classPath(List.of("org.apache.kafka:kafka-clients:" + version)));
    Set<String> lacking = names(new LoadedLibrary());
    lacking.removeAll(names(ReleaseLoader.library(release)));
    scenario.settings().all().stream()
        .filter(it -> it.scope() == Scope.CLIENT || it.scope().isKindOfClient())
        .forEach(
            it ->
                refuseIf(
                    lacking.contains(it.key()),
                    "kafka-clients %s has no setting %s, and would ignore it."
                        .formatted(version, it.key())));
    return release;
  }

  private static Set<String> names(ClientLibrary library) {
    Set<String> names = new HashSet<>(library.names(Scope.PRODUCER));
    names.addAll(library.names(Scope.CONSUMER));
    return names;
  }
}
