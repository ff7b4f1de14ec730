package io.mqlab.store.scenario;

import io.mqlab.api.BadInputException;
import io.mqlab.api.Names;
import io.mqlab.api.Words;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/**
 * Scenario files. Values are taken as the text that was typed, so that YAML does not turn {@code
 * 3.10} into 3.1 or {@code no} into false.
 */
public final class ScenarioFile {
  /** What a dry run says of the user's files. It is worked out afresh, so it is never read. */
  public static final String FILES = "settingsFiles";

  private static final String FORMAT = "1";
  private static final int MOST_SETTINGS = 1000;

  private static final List<String> CATALOG_KEYS = List.of("title", "mechanism", "expect", "fix");
  private static final List<String> BUG_KEYS = List.of("report", "affected", "fixed");

  private final Path file;
  private final Map<String, Node> catalog = new HashMap<>();
  private final Map<String, String> series = new HashMap<>();
  private ScenarioDraft draft = ScenarioDraft.EMPTY;

  private ScenarioFile(Path file) {
    this.file = file;
  }

  public static ScenarioDraft read(Path file) {
    return new ScenarioFile(file).parse(YamlFiles.compose(file));
  }

  /** What the file says of a series of runs: its {@code vary} and its {@code repeat}. */
  public static Map<String, String> series(Path file) {
    ScenarioFile reader = new ScenarioFile(file);
    reader.parse(YamlFiles.compose(file));
    return reader.series;
  }

  /** Reads a file that must have a {@code catalog} part. */
  static CatalogEntry entry(Path file, String text) {
    ScenarioFile reader = new ScenarioFile(file);
    ScenarioDraft scenario = reader.parse(YamlFiles.compose(file, text));
    Map<String, Node> part = reader.catalog;
    if (part.isEmpty()) {
      throw new BadInputException(
          file + " has no 'catalog' part. See 'mqlab catalog show' for the form.");
    }
    Function<String, String> field =
        key -> reader.scalar(Objects.requireNonNull(part.get(key)), key).text();
    return new CatalogEntry(
        FilenameUtils.getBaseName(file.toString())
            .replaceAll("[^\\w-]+", "-")
            .replaceFirst("^$", "entry"),
        field.apply("title"),
        field.apply("mechanism"),
        OptionReader.commaSeparated(Names::normalize).apply(field.apply("expect")),
        scenario,
        new ScenarioFile(file).parse(part.get("fix")),
        Optional.ofNullable(part.get("affected"))
            .map(
                node ->
                    reader
                        .scalar(node, "affected")
                        .parse(Map.of(), OptionReader.commaSeparated(KnownBug::range)))
            .map(ranges -> new KnownBug(field.apply("report"), ranges, field.apply("fixed"))),
        text);
  }

  /** The draft as a file that repeats the run. Secrets become references to the environment. */
  public static String toYaml(ScenarioDraft draft) {
    DumperOptions style = new DumperOptions();
    style.setDefaultFlowStyle(DumperOptions.FlowStyle.BLOCK);
    style.setSplitLines(false);
    style.setNonPrintableStyle(DumperOptions.NonPrintableStyle.ESCAPE);
    return new Yaml(style).dump(toDocument(draft));
  }

  /** What {@link #toYaml} writes, as maps. */
  public static Map<String, Object> toDocument(ScenarioDraft draft) {
    ScenarioDraft safe = draft.forRecord();
    Map<String, Object> document = new LinkedHashMap<>();
    document.put("format", plain(FORMAT));
    for (Map.Entry<Option, OptionValue> entry : safe.options().entrySet()) {
      String text = entry.getValue().text();
      boolean lines = entry.getKey().repeatable() && entry.getKey().separator().equals("\n");
      document.put(entry.getKey().key(), lines ? text.lines().toList() : plain(text));
    }
    if (!safe.settings().isEmpty()) {
      Map<String, Object> settings = new LinkedHashMap<>();
      safe.settings().forEach((name, value) -> settings.put(name, plain(value.text())));
      document.put("set", settings);
    }
    return document;
  }

  /** Spares whole numbers the quotes that YAML puts round text that looks like one. */
  private static Object plain(String text) {
    return text.matches("0|[1-9]\\d{0,17}") ? Long.valueOf(text) : text;
  }

  private ScenarioDraft parse(@Nullable Node document) {
    if (!(document instanceof MappingNode root)) {
      throw new BadInputException(
          file + " is not a scenario. It needs lines such as 'mode: verify' and 'target: kafka'.");
    }
    // A newer file is refused for its format, not for the first key that is new in it.
    root.getValue().stream()
        .filter(entry -> key(entry).equals("format"))
        .forEach(entry -> checkFormat(scalar(entry.getValueNode(), "format")));
    Set<String> seen = new HashSet<>();
    for (NodeTuple entry : root.getValue()) {
      String key = key(entry);
      if (!seen.add(key)) {
        throw problem(entry.getKeyNode(), "'" + key + "' is given twice.");
      }
      if (key.equals("set")) {
        readSettings("", entry.getValueNode());
      } else if (key.equals("vary") || key.equals("repeat")) {
        series.put(key, scalar(entry.getValueNode(), key).text());
      } else if (key.equals("catalog")) {
        readCatalog(entry.getValueNode());
      } else if (!key.equals("format") && !key.equalsIgnoreCase(FILES)) {
        readOption(option(key, entry.getKeyNode()), entry.getValueNode());
      }
    }
    Optional<OptionValue> app = draft.get(Option.APP);
    return app.isEmpty() || draft.has(Option.APP_DIR)
        ? draft
        : draft.with(Option.APP_DIR, app.get().with(besideFile(".")));
  }

  private void readCatalog(Node node) {
    for (NodeTuple entry :
        node instanceof MappingNode part ? part.getValue() : List.<NodeTuple>of()) {
      List<String> keys = Stream.concat(CATALOG_KEYS.stream(), BUG_KEYS.stream()).toList();
      if (!keys.contains(key(entry))) {
        throw Names.unknown("key", key(entry), keys).at(place(entry.getKeyNode()));
      }
      if (catalog.put(key(entry), entry.getValueNode()) != null) {
        throw problem(entry.getKeyNode(), "'" + key(entry) + "' is given twice.");
      }
    }
    if (BUG_KEYS.stream().map(catalog::containsKey).distinct().count() > 1) {
      throw problem(node, "a bug needs all of " + Words.list(BUG_KEYS) + ".");
    }
    if (!catalog.keySet().containsAll(CATALOG_KEYS)
        || !(catalog.get("fix") instanceof MappingNode)) {
      throw problem(
          node,
          "'catalog' needs " + Words.list(CATALOG_KEYS) + ", which holds keys of a scenario.");
    }
  }

  private static void checkFormat(OptionValue format) {
    if (!format.text().equals(FORMAT)) {
      throw format.problem(
          format.text().matches("[1-9]\\d*")
              ? "this file has format %s, which needs a newer mqlab. This one reads format %s."
                  .formatted(format.text(), FORMAT)
              : "'format' must be " + FORMAT + ", or be left out.");
    }
  }

  private Option option(String key, Node where) {
    for (Option option : Option.values()) {
      if (option.key().equals(key)) {
        return option;
      }
    }
    List<String> keys =
        Stream.concat(
                Stream.of(Option.values()).map(Option::key),
                Stream.of("set", "format", "catalog", "vary", "repeat"))
            .toList();
    throw Names.unknown("key", key, keys).at(place(where));
  }

  private void readOption(Option option, Node node) {
    if (option.is(Option.Trait.FLAG_ONLY)) {
      throw problem(
          node, "a file cannot say this for you. Give --" + option.key() + " on the command line.");
    }
    List<Node> items =
        option.repeatable() && node instanceof SequenceNode list ? list.getValue() : List.of(node);
    String text =
        items.stream()
            .map(item -> scalar(item, option.key()).text())
            .map(value -> option.isPath() ? option.mapPaths(value, this::besideFile) : value)
            .collect(Collectors.joining(option.separator()));
    if (option == Option.MESSAGE && text.startsWith(AppResolver.FROM_FILE)) {
      text = AppResolver.FROM_FILE + besideFile(text.substring(1));
    }
    draft = draft.with(option, new OptionValue(text, place(node)));
  }

  /** A path in a scenario file is relative to that file, wherever mqlab is run from. */
  private String besideFile(String path) {
    return path.startsWith("${") || path.startsWith("~/")
        ? path
        : file.toAbsolutePath().resolveSibling(OptionReader.path(path)).toString();
  }

  private void readSettings(String prefix, Node node) {
    if (node instanceof MappingNode settings) {
      for (NodeTuple entry : settings.getValue()) {
        String name = scalar(entry.getKeyNode(), "a key").text();
        readSettings(prefix.isEmpty() ? name : prefix + "." + name, entry.getValueNode());
      }
    } else if (prefix.isEmpty() && node instanceof SequenceNode assignments) {
      for (Node item : assignments.getValue()) {
        if (item instanceof MappingNode) {
          readSettings("", item);
        } else {
          add(item, draft.withAssignment(scalar(item, "set").text(), place(item)));
        }
      }
    } else if (!prefix.isEmpty()) {
      // A name is shown only once it is known for one: after a slip, it may be part of a password.
      add(
          node,
          draft.withSetting(
              prefix, scalar(node, prefix.matches("\\w+\\.[\\w.-]+") ? prefix : "set")));
    } else if (!node.getTag().equals(Tag.NULL)) {
      throw problem(node, "'set' holds indented lines such as 'producer.acks: all'.");
    }
  }

  private void add(Node where, ScenarioDraft withSetting) {
    if (withSetting.settings().size() == draft.settings().size()) {
      throw problem(where, "this setting is given twice.");
    }
    if (withSetting.settings().size() > MOST_SETTINGS) {
      throw problem(where, "a scenario holds at most " + MOST_SETTINGS + " settings.");
    }
    draft = withSetting;
  }

  private String key(NodeTuple entry) {
    return Names.normalize(scalar(entry.getKeyNode(), "a key").text());
  }

  private OptionValue scalar(Node node, String what) {
    if (!(node instanceof ScalarNode scalar)) {
      boolean braces =
          node instanceof MappingNode it && it.getFlowStyle() == DumperOptions.FlowStyle.FLOW;
      throw problem(
          node,
          "'%s' takes one plain value.%s"
              .formatted(what, braces ? " Put text that starts with { in single quotes." : ""));
    }
    if (scalar.isPlain() && scalar.getValue().isEmpty()) {
      throw problem(node, "'" + what + "' has no value.");
    }
    return new OptionValue(scalar.getValue().strip(), place(node));
  }

  private BadInputException problem(Node node, String message) {
    return new BadInputException(message).at(place(node));
  }

  private String place(Node node) {
    return file + ":" + (node.getStartMark().getLine() + 1);
  }
}
