package io.mqlab.api.scenario;

import io.mqlab.api.BadInputException;
import io.mqlab.api.Names;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The user's settings. A later one overrides an earlier one of the same name.
 *
 * @param files what became of each key of the files that they came from
 */
public record Settings(List<Setting> all, List<FileUse> files) {
  private static final Pattern ASSIGNMENT =
      Pattern.compile("\\b(broker|queue)\\.([\\w.-]+)=(\\w+)");

  /** A setting's default, and a regular expression for its values. */
  public record Form(String usual, String pattern) {}

  public Settings(List<Setting> all) {
    this(all, List.of());
  }

  /** Those that are for all in the scope. One node's are in {@link #onNode}. */
  public Map<String, String> in(Scope scope) {
    Map<String, String> values = new LinkedHashMap<>();
    for (Setting setting : all) {
      if (setting.scope() == scope && setting.node() == null) {
        values.put(setting.key(), setting.value());
      }
    }
    return values;
  }

  /** Those that are for one node each. */
  public List<Setting> ofSingleNodes() {
    return all.stream().filter(it -> it.node() != null).toList();
  }

  /** As one node has them: its own are in the scope {@code broker}, and other nodes' are gone. */
  public Settings onNode(String node) {
    List<Setting> own =
        all.stream()
            .filter(it -> node.equals(it.node()))
            .map(it -> new Setting(it.scope(), it.key(), it.value(), it.place(), it.borrowed()))
            .toList();
    return new Settings(all.stream().filter(it -> it.node() == null).toList(), files)
        .overriddenBy(new Settings(own));
  }

  /**
   * For a plug-in with a fixed set of settings: their values by {@code scope.key}. It refuses any
   * other name, and a value that does not match its pattern.
   */
  public Map<String, String> matching(Map<String, Form> forms) {
    Map<String, String> values = new TreeMap<>();
    forms.forEach((name, form) -> values.put(name, form.usual()));
    for (Setting setting : all) {
      Form form = forms.get(setting.name());
      if (form == null) {
        throw Names.unknown("setting", setting.name(), forms.keySet()).at(setting.place());
      } else if (!setting.value().matches(form.pattern())) {
        throw new BadInputException(setting + " must match " + form.pattern() + ".")
            .at(setting.place());
      }
      values.put(setting.name(), setting.value());
    }
    return values;
  }

  /** Checks each setting, and leads a complaint with where the user wrote it. */
  public void check(Consumer<Setting> check) {
    for (Setting setting : all) {
      try {
        check.accept(setting);
      } catch (BadInputException e) {
        throw e.at(setting.place());
      }
    }
  }

  /** The same for those of one scope. */
  public void check(Scope scope, Consumer<Setting> check) {
    new Settings(all.stream().filter(it -> it.scope() == scope).toList()).check(check);
  }

  /** These under others. A file's key that the others set again is marked as overridden. */
  public Settings overriddenBy(Settings others) {
    Stream<Setting> kept = all.stream().filter(it -> others.replacing(it.name()).isEmpty());
    Stream<FileUse> marked = files.stream().map(file -> file.withKeys(others::mark));
    return new Settings(
        Stream.concat(kept, others.all.stream()).toList(),
        Stream.concat(marked, others.files.stream()).toList());
  }

  /** These over a plug-in's defaults for its brokers. */
  public Settings overBrokerDefaults(Map<String, String> defaults) {
    Stream<Setting> settings =
        new TreeMap<>(defaults)
            .entrySet().stream()
                .map(it -> new Setting(Scope.BROKER, it.getKey(), it.getValue(), "mqlab", false));
    return new Settings(settings.toList()).overriddenBy(this);
  }

  public List<KeyUse> refused() {
    return files.stream()
        .flatMap(file -> file.keys().stream())
        .filter(use -> use.outcome() == KeyUse.Outcome.REFUSED)
        .toList();
  }

  /**
   * The key of a file that decides a setting, which is named as {@code scope.key}. A topic that
   * lacks a setting has its broker's.
   */
  public Optional<KeyUse> origin(String name) {
    return Stream.of(name, forAllClients(name), name.replaceFirst("^topic\\.", "broker."))
        .filter(it -> all.stream().anyMatch(setting -> setting.name().equals(it)))
        .findFirst()
        .flatMap(
            decisive ->
                files.stream()
                    .flatMap(file -> file.keys().stream())
                    .filter(use -> use.outcome().inForce() && decisive.equals(use.name()))
                    .reduce((earlier, later) -> later));
  }

  /** For a remedy: "producer.acks=all", or the same as its file would have it, with the line. */
  public String spell(String name, String value) {
    return origin(name).map(use -> use.spell(value)).orElse(name + "=" + value);
  }

  /** The remedy, with each setting of a broker or a queue as its file would have it. */
  public String respell(String remedy) {
    return ASSIGNMENT
        .matcher(remedy)
        .replaceAll(
            it ->
                Matcher.quoteReplacement(
                    origin(Scope.parse(it.group(1)) + "." + it.group(2))
                        .map(use -> use.spell(it.group(3)))
                        .orElse(it.group())));
  }

  private KeyUse mark(KeyUse use) {
    return use.name() == null || use.outcome() == KeyUse.Outcome.OVERRIDDEN
        ? use
        : replacing(use.name()).map(it -> use.overridden(it.place() + " sets it")).orElse(use);
  }

  private Optional<Setting> replacing(String name) {
    return all.stream()
        .filter(it -> it.name().equals(name) || it.name().equals(forAllClients(name)))
        .findFirst();
  }

  private static String forAllClients(String name) {
    return name.replaceFirst("^(producer|consumer)\\.", "client.");
  }
}
