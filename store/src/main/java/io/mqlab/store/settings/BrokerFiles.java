package io.mqlab.store.settings;

import io.mqlab.ability.settings.ClusterFiles;
import io.mqlab.ability.settings.ClusterReading;
import io.mqlab.ability.settings.FileKey;
import io.mqlab.api.BadInputException;
import io.mqlab.api.Names;
import io.mqlab.api.Words;
import io.mqlab.api.broker.Broker;
import io.mqlab.api.scenario.Settings;
import io.mqlab.store.omb.OmbDriver;
import io.mqlab.store.scenario.Option;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The files of {@code --broker-config}, as their broker's plug-in reads them.
 *
 * @param formats by file
 */
public record BrokerFiles(
    Broker broker, ClusterFiles.Cluster cluster, Map<String, String> formats, List<FileKey> keys) {
  private record Kind(Broker broker, String format) {}

  /** The run's broker, if there is one, must be the one that the files are for. */
  public static BrokerFiles read(List<Path> paths, Optional<Broker> target) {
    Optional<Broker> broker = target;
    Map<String, String> formats = new LinkedHashMap<>();
    List<List<FileKey>> files = new ArrayList<>();
    for (Path path : paths.stream().distinct().toList()) {
      if (Files.exists(path) && !Files.isRegularFile(path)) {
        throw new BadInputException(
            path + " is not a plain file. Give each file a flag of its own.");
      }
      List<FileKey> keys = SettingsFile.read(path);
      Kind kind = kind(keys, broker).orElseThrow(() -> misplaced(path, keys));
      String wanted = broker.orElse(kind.broker()).name();
      if (!wanted.equals(kind.broker().name())) {
        throw new BadInputException(
            "%s is for %s, not for %s: it reads as %s."
                .formatted(path, kind.broker().name(), wanted, kind.format()));
      }
      broker = Optional.of(kind.broker());
      formats.put(path.toString(), kind.format());
      files.add(keys);
    }
    return new BrokerFiles(
        broker.orElseThrow(),
        broker.flatMap(it -> it.ability(ClusterFiles.class)).orElseThrow().read(files),
        formats,
        files.stream().flatMap(List::stream).toList());
  }

  /** For a flag that takes a client's file: refuses a broker's. */
  public static void refuseAmongClients(List<FileKey> keys) {
    Kind kind = kind(keys, Optional.empty()).orElse(null);
    if (kind != null) {
      throw new BadInputException(
          ("%s configures a broker, not a client: it reads as %s. Give it to --broker-config, as in"
               + " 'mqlab doctor --broker-config FILE' or 'mqlab verify %s --broker-config FILE'.")
              .formatted(keys.get(0).file(), kind.format(), kind.broker().name()));
    }
  }

  public ClusterFiles.Subject leastSafe() {
    return cluster.subjects().get(0);
  }

  public ClusterFiles.Subject named(String name) {
    return cluster.subjects().stream()
        .filter(it -> it.name().equals(name))
        .findFirst()
        .orElseThrow(() -> Names.unknown(cluster.noun(), name, names()));
  }

  /** What a run that stands for this subject makes of the files. */
  public ClusterReading reading(ClusterFiles.Subject subject, ClusterReading.Given given) {
    ClusterReading run = new ClusterReading(keys.get(0).file(), given);
    List<String> others = names().stream().filter(it -> !it.equals(subject.name())).toList();
    String which = subject.equals(leastSafe()) ? ", the least safe" : "";
    String rest = which + ", and not for " + Words.some(others) + ". --like NAME chooses.";
    run.note(
        "The run stands for the "
            + cluster.noun()
            + " "
            + subject.name()
            + (others.isEmpty() ? "." : rest));
    if (Stream.concat(Stream.of(subject.name()), others.stream())
        .anyMatch(it -> it.endsWith(")"))) {
      run.note(
          "A name in brackets stands for a " + cluster.noun() + " that the files do not declare.");
    }
    subject.run().accept(run);
    return run;
  }

  public Settings settings(ClusterReading run) {
    return run.finish(keys, formats);
  }

  private List<String> names() {
    return cluster.subjects().stream().map(ClusterFiles.Subject::name).distinct().toList();
  }

  private static Optional<Kind> kind(List<FileKey> keys, Optional<Broker> first) {
    // An application's own keys may look like anything.
    if (keys.stream().anyMatch(key -> key.key().startsWith("spring."))) {
      return Optional.empty();
    }
    List<Broker> brokers = new ArrayList<>(first.stream().toList());
    ServiceLoader.load(Broker.class, BrokerFiles.class.getClassLoader()).forEach(brokers::add);
    for (Broker broker : brokers) {
      Optional<String> format = broker.ability(ClusterFiles.class).flatMap(it -> it.format(keys));
      if (format.isPresent()) {
        return Optional.of(new Kind(broker, format.get()));
      }
    }
    return Optional.empty();
  }

  private static BadInputException misplaced(Path path, List<FileKey> keys) {
    Set<String> names = keys.stream().map(FileKey::key).collect(Collectors.toSet());
    String what;
    if (names.isEmpty()) {
      what = "holds no settings.";
    } else if (names.containsAll(List.of(Option.MODE.key(), Option.TARGET.key()))) {
      what = "is a scenario. Give it to 'mqlab run'.";
    } else if (names.contains(OmbDriver.CLASS_KEY)) {
      what = "is an OpenMessaging driver file. Give it to --driver.";
    } else {
      what =
          "is not a broker's file that mqlab reads; docs/your-settings.md lists those. A client's"
              + " or an application's settings go to --config, or to the doctor's --client-config.";
    }
    return new BadInputException(path + " " + what);
  }
}
