package io.mqlab.check.format;

import io.mqlab.check.History;
import io.mqlab.check.HistoryBuilder;
import io.mqlab.check.MalformedHistoryException;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** Finds a history's file, and reads it in the format that its first characters show. */
public final class HistoryFiles {
  private static final int HEAD_BYTES = 1 << 16;
  private static final List<String> NAMES =
      List.of("history.edn", "history.jsonl", "history.json", "history.txt");
  private static final Pattern JSON = Pattern.compile("[\\s\\[]*+\\{\\s*+\"[^\"]*+\"\\s*+:");
  private static final Pattern TEXT = Pattern.compile("(?:\\s++|;[^\\r\\n]*+)*+[^\\[({#,]");

  private HistoryFiles() {}

  public static History read(Path fileOrFolder) throws IOException {
    Path file = Files.isDirectory(fileOrFolder) ? inFolder(fileOrFolder) : fileOrFolder;
    if (!Files.exists(file)) {
      throw new NoSuchFileException(file.toString());
    } else if (Files.size(file) > LimitedInput.MAX_FILE_BYTES) {
      throw new MalformedHistoryException(file + ": " + LimitedInput.TOO_LARGE);
    }
    try (InputStream in = new FileInputStream(file.toFile())) {
      return read(in, file.toString());
    }
  }

  /** Reads a history that errors call {@code source}. */
  public static History read(InputStream stream, String source) throws IOException {
    HistoryBuilder history = new HistoryBuilder(source);
    byte[] bytes = new byte[HEAD_BYTES];
    int length = stream.readNBytes(bytes, 0, HEAD_BYTES);
    String head = new String(bytes, 0, length, StandardCharsets.UTF_8);
    boolean marked = head.startsWith("\uFEFF");
    PushbackInputStream whole = new PushbackInputStream(stream, HEAD_BYTES);
    whole.unread(bytes, marked ? 3 : 0, marked ? length - 3 : length);
    LimitedInput in = new LimitedInput(whole, history);
    head = head.substring(marked ? 1 : 0);
    if (JSON.matcher(head).lookingAt()) {
      new JsonHistoryReader(in, history).read();
    } else if (TEXT.matcher(head).lookingAt()) {
      new TextHistoryReader(in, history).read();
    } else {
      new EdnHistoryReader(in, history).read();
    }
    return history.build();
  }

  private static Path inFolder(Path folder) {
    return NAMES.stream()
        .map(folder::resolve)
        .filter(Files::exists)
        .findFirst()
        .orElseThrow(
            () ->
                new MalformedHistoryException(
                    folder + ": this folder has none of " + String.join(", ", NAMES)));
  }
}
