package io.actionoutbox.shop;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class RecipesTest {
  private static final Path PAGE = Path.of("../../docs/recipes.md");

  /** A link to a source file at the end of a paragraph, and the code below it. */
  private static final Pattern RECIPE =
      Pattern.compile("\\]\\((\\S+\\.java)\\):\n\n```java\n(.*?)```", Pattern.DOTALL);

  @Test
  void eachBlockOfCodeStandsInTheFileThatThePageLinksAboveIt() throws IOException {
    String page = String.join("\n", Files.readAllLines(PAGE));
    List<MatchResult> recipes = RECIPE.matcher(page).results().toList();

    assertThat(recipes).isNotEmpty().hasSize(page.split("```java", -1).length - 1);
    for (MatchResult recipe : recipes) {
      String source = Files.readString(PAGE.resolveSibling(recipe.group(1)));
      assertThat(lines(source)).as(recipe.group(1)).containsSequence(lines(recipe.group(2)));
    }
  }

  private static List<String> lines(String code) {
    return code.lines().map(String::strip).toList();
  }
}
