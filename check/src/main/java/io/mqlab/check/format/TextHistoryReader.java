package io.mqlab.check.format;

import io.mqlab.check.HistoryBuilder;
import io.mqlab.check.Keyword;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Reads Jepsen's {@code history.txt}: process, type, f, value and perhaps an error on each line.
 */
final class TextHistoryReader {
  private static final String LAYOUT =
      "expected a process, a type, an f and a value, such as \"0 :invoke :write 3\", or EDN or"
          + " JSON";

  private final EdnScanner in;
  private final EdnParser parser;
  private final HistoryBuilder history;
  private final OpFields fields;

  TextHistoryReader(LimitedInput stream, HistoryBuilder history) {
    this.in = new EdnScanner(stream);
    this.parser = new EdnParser(in, stream);
    this.history = history;
    this.fields = new OpFields(history, stream);
  }

  void read() throws IOException {
    boolean first = true;
    while (in.peekToken() != EdnScanner.END) {
      int line = in.line();
      try {
        readLine(line);
      } catch (EdnScanner.SyntaxException e) {
        if (first || in.peek() != EdnScanner.END || in.line() != line) {
          throw history.malformed(line, String.valueOf(e.getMessage()));
        }
        history.cutOffAt(line);
      }
      first = false;
    }
  }

  private void readLine(int line) throws IOException {
    fields.begin(line);
    Object process = column();
    fields.put("process", process);
    fields.put("type", column());
    fields.put("f", column());
    if (process instanceof Keyword keyword && keyword.name().equals("nemesis")) {
      // Jepsen prints a nemesis's value as it pleases, and no checker reads it.
      in.peekOnLine();
      String text = in.restOfLine();
      fields.put("value", text.equals("nil") || text.isEmpty() ? null : text);
    } else {
      Object value = column();
      if (in.peek() == EdnScanner.END
          && value instanceof Values.Literal word
          && "nil".startsWith(word.text())) {
        throw in.error("the file ends inside a value");
      }
      fields.put("value", value);
      if (in.line() != line) {
        throw in.error("the value is not closed on its line");
      }
      readError(line);
    }
    fields.end();
  }

  private void readError(int line) throws IOException {
    boolean tabbed = in.peek() == '\t';
    boolean comment = in.peekOnLine() == ';';
    String rest = in.restOfLine();
    if (comment || rest.isEmpty()) {
      return;
    }
    // Taking half of a value for an error would change the verdict.
    if (!tabbed && fields.valueCounts()) {
      throw history.malformed(
          line, "there is more text after the value; put several words in brackets or quotes");
    }
    fields.put("error", rest);
  }

  private @Nullable Object column() throws IOException {
    int c = in.peekOnLine();
    if (c == EdnScanner.END || c == '\n' || c == '\r' || c == ';') {
      throw in.error(LAYOUT);
    }
    return parser.value(1);
  }
}
