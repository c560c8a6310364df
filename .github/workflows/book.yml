name: Check and publish

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-24.04 # earlier images have too old a bubblewrap
    timeout-minutes: 90
    env:
      BOOK_REPOSITORY: ${{ github.server_url }}/${{ github.repository }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11" # .ci/run adds the newest
      - name: Allow the user namespaces that bubblewrap needs, on this throwaway runner
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: make data
      - run: .ci/run
      - run: make test-cdn
      - uses: actions/upload-artifact@v7
        with:
          name: pdf
          path: book/_build/pdf
      - uses: actions/upload-artifact@v7
        with:
          name: colab
          path: book/_build/colab
      - uses: actions/upload-pages-artifact@v5
        with:
          path: book/_build/html

  colab: # Colab opens only what is in a repository
    if: github.event_name == 'push'
    needs: check
    runs-on: ubuntu-latest
    permissions:
      actions: read
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
    steps:
      - run: gh run download "$GITHUB_RUN_ID" --repo "$GITHUB_REPOSITORY" --name colab
      - run: |
          git init --quiet --initial-branch colab
          git add .
          git -c user.name="$GITHUB_ACTOR" -c user.email= commit --quiet --message "Notebooks for Colab"
          gh auth setup-git
          git push --force "$BOOK_REPOSITORY" colab
        env:
          BOOK_REPOSITORY: ${{ github.server_url }}/${{ github.repository }}

  publish:
    if: github.event_name == 'push'
    needs: check
    runs-on: ubuntu-latest
    concurrency: pages
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
