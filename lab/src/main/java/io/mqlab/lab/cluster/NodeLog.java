package io.mqlab.lab.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.input.ReversedLinesFileReader;

/**
 * The file that takes all that a node prints.
 *
 * @param shown where the user will find it
 */
public record NodeLog(Path path, String shown) {
  private static final Pattern ERROR =
      Pattern.compile(
          "Exception|Error\\b|ERROR|FATAL|\\[error](?! <[\\d.]+> (?: |$))|^panic:|^flag provided"
              + " but|\"level\":\"(fatal|panic)\"| C \\| ");
  // An Erlang server lists what is wrong with its settings, and then buries that in crash reports.
  private static final Pattern BAD_SETTING = Pattern.compile("\\[error] <[\\d.]+> {3}- ");

  public NodeLog(Path path) {
    this(path, path.toString());
  }

  /** Its last error, and where the log is. */
  public String lastError() {
    try (ReversedLinesFileReader lines =
        ReversedLinesFileReader.builder().setPath(path).setCharset(UTF_8).get()) {
      List<String> newestFirst =
          lines.readLines(300).stream().filter(line -> line.matches("\\S.*")).toList();
      String error =
          Stream.of(BAD_SETTING.asPredicate(), ERROR.asPredicate(), line -> !line.isBlank())
              .flatMap(test -> newestFirst.stream().filter(test))
              .findFirst()
              .orElse("its log is empty");
      return error + " (see " + shown + ")";
    } catch (IOException e) {
      return "its log cannot be read (" + e + ")";
    }
  }
}
