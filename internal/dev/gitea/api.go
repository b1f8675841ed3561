package gitea

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
)

// ErrNotFound means that Gitea has no such thing.
var ErrNotFound = errors.New("not found")

// Repository is what Gitea's API says of the task's repository.
type Repository struct {
	Description string
	Private     bool
	// Readme is the text of README.md on the default branch.
	Readme string
	Issues []Issue
	Pulls  []Pull
}

// Issue is an issue, with the content of its attachments by their names.
type Issue struct {
	Title, Body string
	Labels      []string
	Attachments map[string]string
}

// Pull is a pull request.
type Pull struct {
	Title  string
	Merged bool
}

// Repository reads the task's repository. Where there is none, the error is ErrNotFound.
func (s *Server) Repository(ctx context.Context) (*Repository, error) {
	const path = "/repos" + repositoryPath
	var r Repository
	if err := s.get(ctx, path, &r, true); err != nil {
		return nil, err
	}
	var issues []struct {
		Title, Body string
		Labels      []struct{ Name string }
		Assets      []struct {
			Name string
			URL  string `json:"browser_download_url"`
		}
	}
	readme, err := s.fetch(ctx, s.URL+"/api/v1"+path+"/raw/README.md", true)
	r.Readme = string(readme)
	err = errors.Join(err, s.get(ctx, path+"/issues?state=all&type=issues", &issues, true), s.get(ctx, path+"/pulls?state=all", &r.Pulls, true))
	for _, got := range issues {
		issue := Issue{Title: got.Title, Body: got.Body, Attachments: map[string]string{}}
		for _, label := range got.Labels {
			issue.Labels = append(issue.Labels, label.Name)
		}
		for _, asset := range got.Assets {
			content, failure := s.fetch(ctx, asset.URL, true)
			issue.Attachments[asset.Name], err = string(content), errors.Join(err, failure)
		}
		r.Issues = append(r.Issues, issue)
	}
	if err != nil {
		return nil, errors.New(err.Error()) // A missing part must not pass for a missing repository.
	}
	return &r, nil
}

func (s *Server) get(ctx context.Context, path string, result any, signedIn bool) error {
	body, err := s.fetch(ctx, s.URL+"/api/v1"+path, signedIn)
	if err != nil {
		return err
	}
	return json.Unmarshal(body, result)
}

func (s *Server) fetch(ctx context.Context, url string, signedIn bool) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, err
	}
	if signedIn {
		request.SetBasicAuth(User, Password)
	}
	response, err := s.client.Do(request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	switch response.StatusCode {
	case http.StatusOK:
		return io.ReadAll(response.Body)
	case http.StatusNotFound:
		return nil, fmt.Errorf("%s: %w", url, ErrNotFound)
	}
	return nil, fmt.Errorf("%s: %s", url, response.Status)
}
