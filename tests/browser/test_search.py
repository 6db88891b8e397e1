from playwright.sync_api import expect

# A query, and the sections that it finds.
CASES = {
    "potter's": ["Words › Quotes"],
    '"old friend"': ["Words › Quotes"],
    "“the old friend": ["Words › Quotes"],
    "'wheel'": ["Words › Quotes"],
    '"friend old"': [],
    "학교": ["Words › 장소"],
    "호구": [],
    "がぎ": [],
    "words wheel": ["Words › Quotes"],
    "words": ["Words", "Words › Table"],
    "What is 3": ["Words › Quiz"],
    "aardvark": [],
    "wombat": [],
    '"just right"': [],
}


def searching(read, kiln):
    reader = read(kiln, "words.html")
    reader.press("Search")
    return reader.page


def test_what_a_query_finds(read, kiln):
    page, found = searching(read, kiln), {}
    page.keyboard.type("wheel")
    page.locator(".search a").wait_for()
    for query in CASES:
        page.get_by_role("searchbox").fill(query)
        found[query] = page.locator(".search a strong").all_text_contents()
    assert found == CASES


def test_an_excerpt_holds_the_word_and_the_count_is_true(read, kiln):
    page = searching(read, kiln)
    page.get_by_role("searchbox").fill("三角洲")
    expect(page.locator(".search a .quiet")).to_contain_text("三角洲")
    page.get_by_role("searchbox").fill("shard")
    expect(page.get_by_role("dialog").get_by_role("status")).to_have_text("Sections found: 25")
    expect(page.locator(".search a")).to_have_count(25)
