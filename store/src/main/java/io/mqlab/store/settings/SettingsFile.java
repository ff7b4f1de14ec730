package io.mqlab.store.settings;

import static io.mqlab.api.BadInputException.refuseIf;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonStreamContext;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import io.mqlab.ability.settings.FileKey;
import io.mqlab.api.BadInputException;
import io.mqlab.api.Words;
import io.mqlab.store.UserFiles;
import io.mqlab.store.scenario.YamlFiles;
import java.io.IOException;
import java.io.StringReader;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/**
 * The syntax of users' own settings files: properties, YAML and JSON, as flat keys with their
 * lines. No complaint quotes the file, since any part of it may be a secret.
 */
public final class SettingsFile {
  private static final int LARGEST_BYTES = 8 << 20;
  private static final int MOST_KEYS = 200_000;
  private static final int LONGEST_KEY = 1000;
  private static final int DEEPEST_NESTING = 50;
  private static final Pattern NESTS = Pattern.compile("(?m)^[\\w.-]++: *+\\R++ ++[\\w.-]++:");
  private static final Pattern SECTION = Pattern.compile("\\[([\\w. -]++)]");
  private static final Pattern NAME = Pattern.compile("[\\p{L}\\w.\\[\\]%*/\"@$-]++");

  private final String file;
  private final List<FileKey> keys = new ArrayList<>();
  private int document;
  private int nodes;
  private String section = "";

  private SettingsFile(Path file) {
    this.file = file.toString();
  }

  /** Every key, in the file's order, with those that are repeated. References are left alone. */
  public static List<FileKey> read(Path file) {
    SettingsFile reader = new SettingsFile(file);
    String text = decode(UserFiles.bytes(file, LARGEST_BYTES));
    refuseIf(text.indexOf(0) >= 0, file + " is not UTF-8 or Latin-1 text. Save it as UTF-8.");
    if (reader.file.matches("(?is).*\\.ya?ml(\\.[^/]*)?")) {
      reader.yaml(text);
    } else if (reader.file.matches("(?is).*\\.json") || text.stripLeading().startsWith("{")) {
      reader.json(text);
    } else if (!reader.file.endsWith(".properties") && NESTS.matcher(text).find()) {
      reader.yaml(text);
    } else {
      reader.properties(text.lines().toList());
    }
    return reader.keys;
  }

  /** By the rule of Java's own resource bundles. */
  private static String decode(byte[] bytes) {
    try {
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (CharacterCodingException e) {
      return new String(bytes, ISO_8859_1);
    }
  }

  private void properties(List<String> lines) {
    for (int next = 0; next < lines.size(); ) {
      int first = next;
      String line = lines.get(next++).strip();
      Matcher heading = SECTION.matcher(line);
      if (line.matches("[#!]---")) {
        document++;
      } else if (heading.matches()) {
        section = heading.group(1).strip();
      } else if (!line.isEmpty() && "#!;".indexOf(line.charAt(0)) < 0) {
        while (next < lines.size() && continues(lines.get(next - 1))) {
          next++;
        }
        property(String.join("\n", lines.subList(first, next)), first + 1);
      }
    }
  }

  private static boolean continues(String line) {
    int end = line.length();
    while (end > 0 && line.charAt(end - 1) == '\\') {
      end--;
    }
    return (line.length() - end) % 2 == 1;
  }

  private void property(String text, int line) {
    Properties one = new Properties();
    try {
      one.load(new StringReader(text));
    } catch (IOException | IllegalArgumentException e) {
      throw problem(line, "this line has a malformed \\u escape. Write a backslash twice.");
    }
    for (String key : one.stringPropertyNames()) {
      if (text.matches("(?s)\\s*\\w+\\s*\\{\\s*(\\S+LoginModule.*)?")) {
        throw problem(
            line, "this opens a section of a JAAS file. Give such a file to --jaas-file.");
      }
      // A word on its own is more often the rest of a password than a key.
      boolean alone = text.strip().equals(key) && !key.matches("debug|trace|[a-z]++[.a-z_-]*\\..+");
      if (alone || !NAME.matcher(key).matches()) {
        throw problem(
            line,
            "this line does not start with a setting's name and '='. If it continues the line"
                + " above, end that line with a backslash.");
      }
      add(key, one.getProperty(key), line);
    }
  }

  private void yaml(String text) {
    YamlFiles.refuseNoBreakSpace(file, text);
    LoaderOptions options = new LoaderOptions();
    options.setNestingDepthLimit(DEEPEST_NESTING);
    options.setCodePointLimit(LARGEST_BYTES);
    options.setMergeOnCompose(true);
    try {
      // Maven fills in @name@ before Spring sees the file, and YAML allows no value to start so.
      String filled = text.replaceAll("(?m)(: ++)(@[\\w.-]++@) *+$", "$1'$2'");
      for (Node root : new Yaml(options).composeAll(new StringReader(filled))) {
        flatten("", root, root.getStartMark().getLine() + 1);
        document++;
      }
    } catch (MarkedYAMLException e) {
      throw problem(
          e.getProblemMark().getLine() + 1,
          "not valid YAML. Indent with spaces, and put a value that has special characters in"
              + " single quotes.");
    } catch (YAMLException e) {
      throw new BadInputException(
          ("%s is not valid YAML: it has a control character, too many aliases, or more than %s"
                  + " levels.")
              .formatted(file, DEEPEST_NESTING));
    }
  }

  private void flatten(String path, Node node, int line) {
    // Aliases can make a small file endless.
    checkSize(path, line);
    if (node instanceof MappingNode map) {
      for (NodeTuple entry : map.getValue()) {
        int at = entry.getKeyNode().getStartMark().getLine() + 1;
        if (!(entry.getKeyNode() instanceof ScalarNode name)) {
          throw problem(at, "this key is not plain text. If the file is a template, fill it in.");
        }
        // In "{password:abc}" the missing space makes one key of the name and the secret.
        boolean slip = entry.getValueNode().getTag().equals(Tag.NULL);
        String key = slip ? name.getValue().replaceFirst("(?s)[:=].*", "") : name.getValue();
        if (!key.equals(name.getValue())) {
          throw problem(at, "write a key, a colon, a space and the value.");
        }
        flatten(child(path, key), entry.getValueNode(), at);
      }
    } else if (node instanceof SequenceNode list) {
      for (int index = 0; index < list.getValue().size(); index++) {
        Node item = list.getValue().get(index);
        flatten(path + "[" + index + "]", item, item.getStartMark().getLine() + 1);
      }
    } else if (node instanceof ScalarNode scalar) {
      boolean empty = scalar.getTag().equals(Tag.NULL);
      if (!path.isEmpty()) {
        add(path, empty ? "" : scalar.getValue(), line);
      } else if (!empty) {
        throw problem(
            line, "this is not YAML with keys. Write a key, a colon, a space and a value.");
      }
    }
  }

  private void json(String text) {
    JsonFactory lenient =
        JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS, JsonReadFeature.ALLOW_TRAILING_COMMA)
            .build();
    int line = 1;
    try (JsonParser parser = lenient.createParser(text)) {
      for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
        line = parser.currentTokenLocation().getLineNr();
        if (token.isScalarValue()) {
          String value = token == JsonToken.VALUE_NULL ? "" : parser.getText();
          add(path(parser.getParsingContext()), value, line);
        }
      }
    } catch (IOException e) {
      throw problem(line, "not valid JSON, on this line or the next.");
    }
  }

  private static String path(JsonStreamContext at) {
    if (at.inRoot()) {
      return "";
    }
    String parent = path(at.getParent());
    return at.inArray()
        ? parent + "[" + at.getCurrentIndex() + "]"
        : child(parent, at.getCurrentName());
  }

  private static String child(String path, String name) {
    return path.isEmpty() || name.startsWith("[") ? path + name : path + "." + name;
  }

  private void add(String key, String value, int line) {
    checkSize(key, line);
    keys.add(new FileKey(file, line, key, value.strip(), document, section));
  }

  private void checkSize(String key, int line) {
    if (key.length() > LONGEST_KEY || keys.size() >= MOST_KEYS || ++nodes > 4 * MOST_KEYS) {
      throw problem(
          line,
          "a file may have %s keys, each of %s characters."
              .formatted(Words.count(MOST_KEYS), Words.count(LONGEST_KEY)));
    }
  }

  private BadInputException problem(int line, String message) {
    return new BadInputException(message).at(file + ":" + line);
  }
}
