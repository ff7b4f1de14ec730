package io.mqlab.check.format;

import io.mqlab.check.HistoryBuilder;
import java.io.IOException;

/** Reads {@code history.edn}: maps or records, one after another or in one vector or list. */
final class EdnHistoryReader {
  private final EdnScanner in;
  private final EdnParser parser;
  private final HistoryBuilder history;
  private final OpFields fields;
  private int opLine;

  EdnHistoryReader(LimitedInput stream, HistoryBuilder history) {
    this.in = new EdnScanner(stream);
    this.parser = new EdnParser(in, stream);
    this.history = history;
    this.fields = new OpFields(history, stream);
  }

  void read() throws IOException {
    try {
      readAll();
    } catch (EdnScanner.SyntaxException e) {
      if (in.peek() != EdnScanner.END) {
        String begun = opLine < e.line ? " (the operation begins on line " + opLine + ")" : "";
        throw history.malformed(e.line, e.getMessage() + begun);
      }
      // A bracket left open in the middle also runs to the end, and must not hide the rest.
      if (in.lineOfLastToken() != opLine) {
        throw history.malformed(opLine, "the operation that begins here is never closed");
      }
      history.cutOffAt(opLine);
    }
  }

  private void readAll() throws IOException {
    int first = in.peekToken();
    int closer = first == '[' ? ']' : first == '(' ? ')' : EdnScanner.END;
    if (closer != EdnScanner.END) {
      in.skip();
    }
    for (int c = in.peekNextLine(); c != closer; c = in.peekNextLine()) {
      if (c == EdnScanner.END) {
        history.cutOffAt(in.lineOfLastToken());
        return;
      }
      opLine = in.line();
      readOperation(c);
    }
    if (closer != EdnScanner.END) {
      in.skip();
      if (in.peekToken() != EdnScanner.END) {
        throw history.malformed(in.line(), "there is more text after the history's last bracket");
      }
    }
  }

  private void readOperation(int first) throws IOException {
    if (first == '#') {
      in.skip();
      if (in.peek() == '_') {
        parser.discard(0);
        return;
      }
      in.word();
    }
    if (in.peekToken() != '{') {
      throw in.error("expected an operation, such as {:type :invoke, :process 0, :f :read}");
    }
    in.skip();
    fields.begin(opLine);
    for (int c = in.peekToken(); c != '}'; c = in.peekToken()) {
      String key = c == ':' ? in.keyword().name() : unusualKey(c);
      if (in.peekToken() == '}') {
        throw in.error("the key " + Values.briefName(key) + " has no value");
      }
      long natural = OpFields.isCounter(key) ? in.natural() : -1;
      Object value = natural < 0 ? parser.value(1) : null;
      if (in.peekToken() == EdnScanner.END) {
        throw in.error("the file ends inside an operation");
      } else if (natural < 0) {
        fields.put(key, value);
      } else {
        fields.putNatural(key, natural);
      }
    }
    in.skip();
    fields.end();
  }

  private String unusualKey(int first) throws IOException {
    if (first == '{') {
      throw in.error("expected a key or }, but found {");
    }
    Object key = parser.value(1);
    return key instanceof String text ? text : Values.edn(key);
  }
}
