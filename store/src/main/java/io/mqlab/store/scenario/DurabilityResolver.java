package io.mqlab.store.scenario;

import io.mqlab.ability.Durability;
import io.mqlab.api.BadInputException;
import io.mqlab.api.broker.Broker;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Scope;
import io.mqlab.api.scenario.Setting;
import io.mqlab.api.scenario.Settings;
import io.mqlab.api.scenario.Topics;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;

/** Turns {@code --durability} into the broker's own settings. */
final class DurabilityResolver {
  private DurabilityResolver() {}

  /** The settings of the user's files under the promise's. It refuses any that would break it. */
  static Settings over(Settings files, OptionReader reader, Broker broker, Scenario typed) {
    Optional<Durability.Level> level = reader.optional(Option.DURABILITY, Durability.Level.class);
    if (level.isEmpty()) {
      return files;
    }
    Function<String, BadInputException> problem = why -> reader.problem(Option.DURABILITY, why);
    Durability durability =
        broker
            .ability(Durability.class)
            .orElseThrow(
                () -> problem.apply("the plug-in " + broker.name() + " has no settings for it."));
    if (!(typed.topics() instanceof Topics.Created topics)) {
      throw problem.apply("mqlab does not change an existing topic.");
    }
    int replicas = topics.replicas().orElse(typed.startsCluster() ? typed.cluster().nodes() : 3);
    if (replicas < 2 && level.get() == Durability.Level.REPLICATED) {
      throw problem.apply("a second copy takes at least 2 nodes and 2 replicas.");
    }
    Map<String, Settings.Form> forms = new TreeMap<>(durability.settings(level.get(), replicas));
    List<Setting> own = new ArrayList<>();
    forms.forEach(
        (name, form) -> {
          String[] parts = name.split("\\.", 2);
          Scope scope = Scope.parse(parts[0]);
          if (scope == Scope.BROKER && !typed.startsCluster()) {
            throw problem.apply("it takes " + name + ", and mqlab does not change your brokers.");
          }
          if (!form.usual().isEmpty()) {
            own.add(new Setting(scope, parts[1], form.usual(), "--durability", false));
          }
        });
    Settings promised = files.overriddenBy(new Settings(own));
    for (Setting setting : promised.overriddenBy(typed.settings()).all()) {
      Scope scope = setting.scope() == Scope.CLIENT ? Scope.PRODUCER : setting.scope();
      Settings.Form form = forms.get(scope + "." + setting.key());
      if (form != null && !setting.value().strip().matches("(?i)" + form.pattern())) {
        throw new BadInputException(
                "%s=%s breaks the promise of --durability %s. Leave out one of the two."
                    .formatted(setting.name(), setting.value(), level.get()))
            .at(setting.place());
      }
    }
    return promised;
  }
}
