package io.mqlab.store.scenario;

import io.mqlab.api.BadInputException;
import io.mqlab.api.Words;
import io.mqlab.api.broker.Broker;
import io.mqlab.api.broker.DriverImport;
import io.mqlab.api.broker.DriverImport.Entry;
import io.mqlab.api.scenario.Scope;
import io.mqlab.api.scenario.Setting;
import io.mqlab.api.scenario.Target;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** An OpenMessaging Benchmark driver file: which cluster, and its clients' and topics' settings. */
public final class OmbDriver {
  static final String CLASS_KEY = "driverClass";

  private final OmbFile file;
  private final Broker broker;
  private final DriverImport plugIn;

  private OmbDriver(OmbFile file, Broker broker, DriverImport plugIn) {
    this.file = file;
    this.broker = broker;
    this.plugIn = plugIn;
  }

  public static OmbDriver read(Path path, List<Broker> brokers) {
    OmbFile file = OmbFile.read(path, "driver file");
    Value wanted =
        file.get(CLASS_KEY)
            .orElseThrow(
                () ->
                    new BadInputException(
                        path + " is not an OpenMessaging driver file: it has no 'driverClass'."));
    List<String> able = new ArrayList<>();
    for (Broker broker : brokers) {
      Optional<DriverImport> plugIn = broker.driverImport();
      if (plugIn.isPresent() && plugIn.get().reads(wanted.text())) {
        return new OmbDriver(file, broker, plugIn.get());
      }
      plugIn.ifPresent(unused -> able.add(broker.name()));
    }
    throw wanted.problem(
        "mqlab has no plug-in for "
            + wanted.text()
            + ". It reads the driver files of "
            + Words.list(able)
            + ".");
  }

  /** The driver's part of a scenario that has this many topics, for the flags to override. */
  Draft draft(long topics, Fields flags, Consumer<String> notes) {
    List<String> known = new ArrayList<>(plugIn.keys());
    known.addAll(List.of("name", CLASS_KEY));
    file.notesOnKeysBeyond(known).forEach(notes);
    DriverImport.Imported imported =
        plugIn.read(
            new DriverImport.DriverFile(file.path(), file.entries()), context(topics, flags));
    imported.notes().forEach(notes);

    Draft draft = Draft.EMPTY;
    if (!flags.has(Option.TARGET)) {
      draft = draft.with(Option.TARGET, value(imported.target().orElseThrow(this::noTarget), ""));
    }
    if (imported.replicas().isPresent()) {
      draft =
          draft.with(
              Option.REPLICAS, value(imported.replicas().get(), " (--replicas overrides it)"));
    }
    for (Setting setting : imported.settings()) {
      if (setting.scope() == Scope.TOPIC && flags.has(Option.TOPIC)) {
        notes.accept("The driver's " + setting.key() + " is not applied to an existing topic.");
        continue;
      }
      draft = draft.withSetting(setting.name(), new Value(setting.value(), setting.place()));
    }
    return draft;
  }

  private DriverImport.Context context(long topics, Fields flags) {
    Map<String, String> settings = new HashMap<>();
    flags.completed().settings().forEach((name, value) -> settings.put(name, value.text()));
    return new DriverImport.Context(
        topics,
        flags.optional(Option.TARGET, Target::parse).orElse(null) instanceof Target.Started,
        flags.optional(Option.REPLICAS, Fields.wholeBetween(1, Integer.MAX_VALUE)).stream()
            .mapToInt(Long::intValue)
            .findFirst(),
        settings);
  }

  private BadInputException noTarget() {
    return new BadInputException(
        file.path()
            + " does not name one cluster for all its clients. Give --target a URL, or give"
            + " '--target "
            + broker.name()
            + "' for mqlab to start one.");
  }

  private static Value value(Entry entry, String hint) {
    return new Value(entry.text(), entry.place() + hint);
  }
}
