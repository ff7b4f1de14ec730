package io.mqlab.store.omb;

import io.mqlab.ability.settings.DriverImport;
import io.mqlab.ability.settings.DriverImport.Entry;
import io.mqlab.api.BadInputException;
import io.mqlab.api.Words;
import io.mqlab.api.broker.Broker;
import io.mqlab.api.scenario.Scope;
import io.mqlab.api.scenario.Setting;
import io.mqlab.api.scenario.Target;
import io.mqlab.store.scenario.Option;
import io.mqlab.store.scenario.OptionReader;
import io.mqlab.store.scenario.OptionValue;
import io.mqlab.store.scenario.ScenarioDraft;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** An OpenMessaging Benchmark driver file: which cluster, and its clients' and topics' settings. */
public final class OmbDriver {
  public static final String CLASS_KEY = "driverClass";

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
    OptionValue wanted =
        file.get(CLASS_KEY)
            .orElseThrow(
                () ->
                    new BadInputException(
                        path + " is not an OpenMessaging driver file: it has no 'driverClass'."));
    List<String> able = new ArrayList<>();
    for (Broker broker : brokers) {
      Optional<DriverImport> plugIn = broker.ability(DriverImport.class);
      if (plugIn.isPresent() && plugIn.get().reads(wanted.text())) {
        return new OmbDriver(file, broker, plugIn.get());
      }
      plugIn.ifPresent(unused -> able.add(broker.name()));
    }
    throw wanted.problem(
        "mqlab has no plug-in for %s. It reads the driver files of %s."
            .formatted(wanted.text(), Words.list(able)));
  }

  /** The driver's part of a scenario that has this many topics, for the flags to override. */
  ScenarioDraft draft(long topics, OptionReader flags, Consumer<String> notes) {
    List<String> known = new ArrayList<>(plugIn.keys());
    known.addAll(List.of("name", CLASS_KEY));
    file.notesOnKeysBeyond(known).forEach(notes);
    DriverImport.Imported imported =
        plugIn.read(
            new DriverImport.DriverFile(file.path(), file.entries()), context(topics, flags));
    imported.notes().forEach(notes);

    ScenarioDraft draft = ScenarioDraft.EMPTY;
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
      draft = draft.withSetting(setting.name(), new OptionValue(setting.value(), setting.place()));
    }
    return draft;
  }

  private DriverImport.Context context(long topics, OptionReader flags) {
    Map<String, String> settings = new HashMap<>();
    flags.completed().settings().forEach((name, value) -> settings.put(name, value.text()));
    return new DriverImport.Context(
        topics,
        flags.optional(Option.TARGET, Target::parse).orElse(null) instanceof Target.Started,
        flags.optional(Option.REPLICAS, OptionReader.wholeBetween(1, Integer.MAX_VALUE)).stream()
            .mapToInt(Long::intValue)
            .findFirst(),
        settings);
  }

  private BadInputException noTarget() {
    return new BadInputException(
        ("%s does not name one cluster for all its clients. Give --target a URL, or give '--target"
                + " %s' for mqlab to start one.")
            .formatted(file.path(), broker.name()));
  }

  private static OptionValue value(Entry entry, String hint) {
    return new OptionValue(entry.text(), entry.place() + hint);
  }
}
